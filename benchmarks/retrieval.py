"""Recall and MRR on STARD's questions over the whole corpus, beside keywords alone and vectors alone.

python -m benchmarks.retrieval [--home FOLDER]
"""

from benchmarks.corpus import gold_of, govqa_in, load_corpus, parser_with_home, read_cases


def measure() -> None:
    from knowledge.evaluation.measures import METHODS, mean_scores, score

    base = load_corpus()
    cases = read_cases("stard.jsonl")
    print(f"{len(cases)} questions; recall@10 / MRR@10 on all, the even lines (used for tuning) and the odd lines")
    for name, method in METHODS.items():
        found = ([(a.document.title, a.clause) for a in method(case["question"], [base])] for case in cases)
        scores = [score(keys, [{gold} for gold in gold_of(case)]) for keys, case in zip(found, cases, strict=True)]
        means = map(mean_scores, (scores, scores[0::2], scores[1::2]))
        print(f"{name:9}", *(f"{mean.recall:.3f} / {mean.reciprocal_rank:.3f}" for mean in means), sep="   ")


if __name__ == "__main__":
    with govqa_in(parser_with_home(__doc__).parse_args().home):
        measure()
