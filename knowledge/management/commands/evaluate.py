from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from knowledge.evaluation.measures import METHODS, mean_scores, score
from knowledge.evaluation.question_sheet import expected_articles
from knowledge.models import KnowledgeBase
from knowledge.outline.structure import UnreadableFile
from knowledge.search import embedder_state, retrieve

NAMES = {"hybrid": "混合检索", "keywords": "只用关键词", "vectors": "只用向量"}


class Command(BaseCommand):
    help = "用一张表格（问题、文档、条款三列）评估检索效果。文档留空表示这个问题应当拒答。"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("sheet", type=Path, help=".xlsx、.xls 或 .csv 文件")
        parser.add_argument("--knowledge-base", action="extend", nargs="+", required=True, metavar="SLUG")

    def handle(self, *args: Any, sheet: Path, knowledge_base: list[str], **options: Any) -> None:
        bases = dict(KnowledgeBase.objects.filter(slug__in=knowledge_base).values_list("slug", "pk"))
        if unknown := [slug for slug in knowledge_base if slug not in bases]:
            raise CommandError(f"没有这个知识库：{'、'.join(unknown)}")
        ids = list(bases.values())
        try:
            expected = expected_articles(sheet, ids)
        except OSError as error:
            raise CommandError(f"无法打开 {sheet}：{error.strerror}") from error
        except UnreadableFile as error:
            raise CommandError(str(error)) from error
        self.stderr.write(embedder_state().detail, style_func=str)
        if answerable := {question: wanted for question, wanted in expected.items() if wanted}:
            self.report_ranking(answerable, ids)
        self.report_answers(expected, ids)

    def report_ranking(self, expected: dict[str, list[set[int]]], ids: list[int]) -> None:
        self.stdout.write(f"有预期条文的问题：{len(expected)} 个")
        for name, method in METHODS.items():
            scores = [score([article.pk for article in method(q, ids)], wanted) for q, wanted in expected.items()]
            mean = mean_scores(scores)
            self.stdout.write(f"{NAMES[name]}：recall@10 {mean.recall:.3f}，MRR@10 {mean.reciprocal_rank:.3f}")

    def report_answers(self, expected: dict[str, list[set[int]]], ids: list[int]) -> None:
        outcomes: dict[str, dict[str, bool]] = {"回答的依据里有预期条文": {}, "应当拒答的问题已拒答": {}}
        answered, refused = outcomes.values()
        for question, wanted in expected.items():
            found = {hit.article.pk for hit in retrieve(question, ids).hits}
            if wanted:
                answered[question] = any(found & articles for articles in wanted)
            else:
                refused[question] = not found
        for name, results in outcomes.items():
            if results:
                self.stdout.write(f"{name}：{sum(results.values())}/{len(results)}")
            for question in (question for question, right in results.items() if not right):
                self.stdout.write(f"  未做到：{question}")
