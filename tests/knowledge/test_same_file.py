"""A file that has been imported stays `unchanged`, however readers and the rules for titles change."""

import io
import json

import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command

from knowledge import reading, recognising
from knowledge.importing import import_file
from knowledge.models import Document, KnowledgeBase, KnownFile, WatchedPage
from knowledge.publishing import delete_document, publish
from knowledge.uploading import import_upload, queue_upload
from knowledge.watching import check, import_url
from tests.knowledge.support import TITLE, bring, rule
from tests.support.library import make_key
from tests.support.web import PASSPORT, html

RULE = rule()
COPY = RULE.decode().removeprefix("# ").encode("gb18030")
SHEET = "问题,答案\n在哪里办理？,在派出所办理。\n".encode()


class Reader:
    """The real one, which counts its readings and can be given a last step."""

    def __init__(self):
        self.outline_content, self.readings, self.last_step = reading.outline_content, 0, lambda outline: None

    def __call__(self, *arguments):
        self.readings += 1
        outline = self.outline_content(*arguments)
        self.last_step(outline)
        return outline

    def improve(self):
        def reword(outline):
            outline.articles[-1].text += "（新读法）"

        self.last_step = reword


@pytest.fixture
def reader(monkeypatch):
    monkeypatch.setattr(reading, "outline_content", Reader())
    return reading.outline_content


@pytest.fixture
def command(base, tmp_path):
    def run(data, *options, name="办法.md"):
        (tmp_path / name).write_bytes(data)
        output = io.StringIO()
        call_command("import_documents", tmp_path / name, "--knowledge-base=rules", "--json", *options, stdout=output)
        line = json.loads(output.getvalue())
        return line["status"], Document.objects.get(pk=line["document_id"])

    return run


def again(base, data, name="另存.md"):
    result = import_file(base, data, name)
    return result.status, result.document


def test_every_way_in_knows_the_bytes_after_a_reader_improves(base, reader, command, web):
    document = bring(base, RULE)
    reader.improve()
    assert command(RULE) == ("unchanged", document)

    upload = queue_upload(base, ContentFile(RULE, "办法.md"), as_draft=True)
    import_upload(upload.pk)
    upload.refresh_from_db()
    assert (upload.status, upload.document) == ("unchanged", document)
    assert reader.readings == 1

    result = import_url(base, web.serve("/rule", RULE.decode()), 7)
    assert (result.status, result.document) == ("unchanged", document)


def test_the_api_knows_the_bytes_after_a_reader_improves(base, reader, http, worker):
    document = bring(base, RULE)
    reader.improve()
    route, key = "/api/v1/knowledge-bases/rules/documents", make_key(can_manage=True)
    result = http.post(route, files={"file": ("办法.md", RULE)}, headers=key).json()
    assert (result["status"], result["document_id"]) == ("unchanged", document.pk)


def test_a_document_stored_without_a_digest_is_known_by_its_original(base, reader):
    document = bring(base, RULE)
    KnownFile.objects.all().delete()
    reader.improve()
    assert (again(base, RULE), reader.readings) == (("unchanged", document), 1)


def test_with_its_original_lost_a_document_is_known_by_its_words(base):
    document = bring(base, RULE)
    KnownFile.objects.all().delete()
    document.original.storage.delete(document.original.name)
    assert again(base, RULE) == ("unchanged", document)
    assert again(base, rule("免费", "2023年1月1日"))[0] == "imported"


def test_a_copy_once_found_the_same_stays_so_however_it_reads_later(base, reader):
    document = bring(base, RULE)
    assert again(base, COPY) == ("unchanged", document)
    reader.improve()
    document.original.storage.delete(document.original.name)  # so that the two cannot be compared again
    assert again(base, COPY) == ("unchanged", document)


def test_a_copy_first_seen_after_a_reader_improves_is_known_but_an_amendment_is_not(base, reader):
    document = bring(base, RULE)
    reader.improve()
    assert again(base, COPY) == ("unchanged", document)
    assert again(base, rule("十元"))[0] == "imported"


def test_an_original_whose_scanned_pages_were_left_out_is_not_taken_for_a_file_without_them(base, reader, monkeypatch):
    bring(base, RULE)
    reader.improve()

    def without_ocr(data, name, *, ocr):
        outline = reading.read_document(data, name, ocr=ocr)
        outline.warnings.append("第2页是扫描件，没有读取。")
        return outline

    monkeypatch.setattr(recognising, "read_document", without_ocr)
    assert again(base, COPY)[0] == "imported"


def test_a_renamed_untitled_copy_is_known_by_its_words(base):
    document = bring(base, SHEET, "问答.csv")
    document.original.storage.delete(document.original.name)
    assert again(base, SHEET.decode().encode("gb18030"), "另一个名字.csv") == ("unchanged", document)


def test_the_words_are_known_after_the_rules_for_titles_change(base, monkeypatch):
    data = rule(title=f"{TITLE}（2019年）")
    document = bring(base, data)
    document.original.storage.delete(document.original.name)
    Document.objects.update(title="工作人员改过的标题")
    monkeypatch.setattr(recognising, "title_key", lambda title, exact: title.partition("（")[0])
    assert again(base, data + b"\n") == again(base, RULE) == ("unchanged", document)


def test_another_knowledge_base_and_a_deleted_document_do_not_count(base):
    delete_document(bring(base, RULE))
    other = KnowledgeBase.objects.create(slug="other", name="其他")
    assert bring(base, RULE) != bring(other, RULE)


def test_rereading_gives_one_draft_version_and_only_if_the_reading_differs(base, reader, command):
    old = bring(base, SHEET, "问答.csv", official_url="https://www.example.gov.cn/faq")
    assert command(SHEET, "--reread") == ("unchanged", old)
    reader.improve()
    status, new = command(SHEET, "--reread")
    assert (status, new.status) == ("imported", "draft")
    assert (new.title, new.series, new.official_url) == (old.title, old.series, old.official_url)
    assert "新读法" in new.articles.get().text
    assert (command(SHEET, "--reread"), command(SHEET)) == (("unchanged", new), ("unchanged", old))
    publish(new)
    assert list(Document.objects.in_force()) == [new]
    assert command(SHEET) == ("unchanged", new)


@pytest.mark.parametrize("reread", [False, True])
def test_an_interrupted_import_resumes_under_a_better_reader(base, reader, reread):
    if reread:
        bring(base, RULE)
        reader.improve()

    def interrupt(done, total):
        if Document.objects.filter(importing=True).exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_file(base, RULE, "办法.md", progress=interrupt, reread=reread)
    unfinished = Document.objects.get(importing=True)
    reader.last_step = lambda outline: outline.articles.pop()
    resumed = bring(base, RULE)
    assert (resumed, resumed.status) == (unfinished, "draft" if reread else "published")


def passport_page(web, visits, title="护照收费标准"):
    return web.serve("/fee", html(title, PASSPORT) + f"<!-- {visits} -->")


def documents_after_a_check():
    check(WatchedPage.objects.get())
    assert not WatchedPage.objects.get().failed
    return Document.objects.count()


def test_an_address_is_read_once_and_not_again_while_its_bytes_stay(base, reader, web):
    delete_document(import_url(base, passport_page(web, 1), 7).document)
    reader.improve()
    assert (documents_after_a_check(), reader.readings) == (0, 1)


def test_a_page_whose_markup_differs_at_each_visit_is_unchanged_after_a_reader_improves(base, reader, web):
    import_url(base, passport_page(web, 1), 7)
    reader.improve()
    passport_page(web, 2)
    assert documents_after_a_check() == 1
    passport_page(web, 3, title="护照收费标准（已废止）")
    assert documents_after_a_check() == 2


def test_a_deleted_draft_stays_away_whatever_digest_of_its_title_was_stored(base, web):
    delete_document(import_url(base, passport_page(web, 1), 7).document)
    WatchedPage.objects.update(fingerprint=WatchedPage.objects.get().fingerprint[:32] + "0" * 32)
    passport_page(web, 2)
    assert documents_after_a_check() == 0
