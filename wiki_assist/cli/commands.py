"""Each command of `wiki-assist`. Each imports what it needs, so that `--help` answers at once."""

import json
import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Context, Option

import wiki_assist
from wiki_assist.errors import InputError
from wiki_assist.server import import_gradio

if TYPE_CHECKING:
    from wiki_assist import Assistant, Upload
    from wiki_assist.search.image_index import ImageIndex

MAX_TOP = 200
SERVING_ONLY = ("port", "host", "queue", "root_path", "logins", "origins")

Text = str | None
File = Path | None
Title = Annotated[Text, Argument(metavar="[TITLE_OR_URL]")]
Rows = Annotated[File, Option(metavar="FILE", help="JSON lines, CSV or TSV")]
Titles = Annotated[File, Option(metavar="FILE", help="titles, a wiki list or a PetScan export")]
Category = Annotated[Text, Option(metavar="NAME", help="the articles in a category")]
Names = Annotated[list[str] | None, Option(metavar="NAME")]
NoCaptions = Annotated[bool, Option("--no-captions", help="draft none, and check none by a model")]
Format = Literal["table", "json", "csv", "html", "wikitext"]

log = logging.getLogger(__name__)
app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
index = typer.Typer(help="Fill and keep an image index.")
app.add_typer(index, name="index")


def _setting(metavar: str, help: str) -> Any:
    def note(context: Context, option: typer.CallbackParam, value: Text) -> None:
        context.obj |= {} if value is None else {option.name: value}

    return Option(metavar=metavar, help=help, callback=note, expose_value=False)


@app.callback(invoke_without_command=True)
def serve(
    context: Context,
    wiki: Annotated[Text, _setting("URL", "the wiki (default: English Wikipedia)")] = None,
    model: Annotated[Text, _setting("NAME_OR_DIR", "a shipped model or a trained one")] = None,
    device: Annotated[Text, _setting("NAME", "auto, cpu, cuda or mps")] = None,
    contact: Annotated[Text, _setting("TEXT", "your user page or address, for the wiki")] = None,
    model_text: Annotated[Text, _setting("RULE", "allow, warn, reference-only or off")] = None,
    engine: Annotated[Text, _setting("NAME", "onnx, torch, or auto: onnx on a CPU")] = None,
    cache: Annotated[Text, _setting("DIR", "for converted models and embeddings")] = None,
    index: Annotated[Text, _setting("DIR", "the image index (default: your own)")] = None,
    encoder: Annotated[Text, _setting("NAME", "the index's image-text encoder")] = None,
    other_languages: Annotated[Text, _setting("N", "editions to search")] = None,
    port: Annotated[Text, _setting("N", "the app's port (default: 7860)")] = None,
    host: Annotated[Text, _setting("ADDRESS", "where to listen (default: 127.0.0.1)")] = None,
    queue: Annotated[Text, _setting("N", "captions that may wait (default: 64)")] = None,
    root_path: Annotated[Text, _setting("URL", "the app's address behind a proxy")] = None,
    logins: Annotated[Text, _setting("FILE", "the logins that add-login wrote")] = None,
    origins: Annotated[Text, _setting("URLS", "sites whose pages may call the API")] = None,
    version: Annotated[bool, Option("--version", help="print the version")] = False,
) -> None:
    """Images and captions for a wiki. With no command, serves the app."""
    if version:
        print(wiki_assist.__version__)
        raise typer.Exit
    if not context.invoked_subcommand:
        assistant = _assistant(context)
        import_gradio()
        from wiki_assist.server import serving

        serving.serve(assistant)


@app.command()
def caption(
    context: Context,
    rows: Rows = None,
    text: Annotated[File, Option(metavar="FILE", help="plain text, such as a news story")] = None,
    image: Annotated[File, Option(metavar="FILE", help="the picture for --text")] = None,
    title: Annotated[str, Option(help="the text's title")] = "",
    description: Annotated[str, Option(help="what the picture shows")] = "",
    require: Names = None,
    forbid: Names = None,
) -> int:
    """Caption rows, or a picture beside a text."""
    _one_of(context, "rows", "text")
    from wiki_assist.cli.output import write_line, write_rows
    from wiki_assist.reports.records import Captions
    from wiki_assist.text.files import read_text_file

    assistant = _assistant(context)
    if rows:
        if image or description or title or require or forbid:
            raise InputError("With --rows, each row gives its own image, description and names.")
        results = assistant.caption_rows(wiki_assist.read_rows(rows))
        return write_rows(map(Captions().with_drafts, results), rows)
    steering = wiki_assist.Steering(tuple(require or ()), tuple(forbid or ()))
    story, picture = read_text_file(Path(text or "")), _upload(image, description)
    captions = assistant.caption_text(story, picture, title=title, steering=steering)
    write_line(Captions().with_drafts(captions))
    if picture and not description:
        request = assistant.request(wiki_assist.Article.of_text(story, title), picture)
        if subjects := "; ".join(assistant.likely_subjects(request)):
            log.info("Who or what is in it? Say it with --description. Perhaps: %s", subjects)
    return 0


@app.command()
def check(context: Context, rows: Annotated[Path, Option(metavar="FILE")]) -> int:
    """Judge rows' captions as drafts are judged."""
    from wiki_assist.cli.output import write_rows
    from wiki_assist.reports.records import check_record

    results = _assistant(context).check_rows(wiki_assist.read_rows(rows))
    return write_rows(map(check_record, results), rows)


@app.command()
def article(
    context: Context,
    title: Title = None,
    wikitext: Annotated[File, Option(metavar="FILE", help="offline unless --wiki is given")] = None,
    titles: Titles = None,
    category: Category = None,
    no_captions: NoCaptions = False,
    format: Annotated[Format | None, Option(help="default: table, or by --output")] = None,
    output: Annotated[File, Option(metavar="FILE", help="in place of standard output")] = None,
    progress: Annotated[File, Option(metavar="FILE", help="default: OUTPUT.progress")] = None,
) -> int:
    """Review articles' images."""
    _one_of(context, "title", "wikitext", "titles", "category")
    from wiki_assist.cli.output import Report, alone_with
    from wiki_assist.text.files import read_text_file

    assistant = _assistant(context, drafts=not no_captions)
    report = Report(assistant, not no_captions, format, output)
    with alone_with(output), alone_with(progress):
        if titles or category:
            return report.of_many(_listed_titles(assistant, titles, category), progress)
        if wikitext:
            ask_wiki = "wiki" in context.obj
            return report.of_one(assistant.read(read_text_file(wikitext), wikitext.stem, ask_wiki))
        return report.of_one(assistant.open(title or ""))


@app.command()
def suggest(
    context: Context,
    title: Title = None,
    rows: Annotated[File, Option(metavar="FILE", help="search the index alone")] = None,
    titles: Titles = None,
    category: Category = None,
    whole_set: Annotated[bool, Option("--set", help="one image for each bare section")] = False,
    section: Annotated[Text, Option(metavar="HEADING", help="default: the lead")] = None,
    top: Annotated[int, Option(metavar="N", help=f"{MAX_TOP} at most")] = 10,
    query: Annotated[str, Option(metavar="WORDS", help="in place of the section")] = "",
    like: Annotated[Text, Option(metavar="FILE", help="a picture on disk or on the wiki")] = None,
    no_captions: NoCaptions = False,
) -> int:
    """Find images for a section, or a set for each article."""
    _one_of(context, "title", "rows", "titles", "category")
    if not 0 < top <= MAX_TOP:
        context.fail(f"argument --top: must be from 1 to {MAX_TOP}")
    from wiki_assist.cli.output import write_line, write_rows, write_suggestions
    from wiki_assist.reports.batch import set_record, set_records
    from wiki_assist.reports.records import matches_record

    assistant = _assistant(context, drafts=not (no_captions or rows))
    search = assistant.site.search
    if rows:
        matches = search.for_rows(wiki_assist.read_rows(rows), top)
        return write_rows(map(matches_record, matches), rows)
    search.index(create=True)  # the app would go on without it; a script should know
    if (whole_set or titles or category) and (section is not None or query or like):
        raise InputError("A set is for a whole article. Leave out --section, --query and --like.")
    if titles or category:
        listed = _listed_titles(assistant, titles, category)
        return int(not sum(map(write_line, set_records(assistant, listed, not no_captions))))
    opened = assistant.open(title or "")
    if whole_set:
        write_line(set_record(assistant, opened, not no_captions))
        return 0
    place = opened.section(opened.opened_at if section is None else section)
    picture = _upload(Path(like)) if like and Path(like).is_file() else like
    found = assistant.suggest(opened, place, words=query, like=picture, count=top)
    write_suggestions(assistant, opened, place, found, not no_captions)
    return 0


@app.command()
def doctor(context: Context) -> int:
    """Check the installation and the wiki."""
    from wiki_assist.cli.doctor import diagnose

    return diagnose(_assistant(context))


@app.command()
def add_login(
    context: Context,
    name: str,
    logins: Annotated[Text, _setting("FILE", "it is made if it is missing")] = None,
) -> None:
    """Add a login to a shared server, or change its password."""
    from wiki_assist.server import logins as stored
    from wiki_assist.settings import load_settings

    if not (path := load_settings(**context.obj).logins):
        context.fail("Name the file with --logins")
    if sys.stdin.isatty():
        password = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    stored.add_login(Path(path), name, password)
    log.info("%s has the login %s. It works from the server's next start.", path, name)


@index.command()
def add(
    context: Context,
    rows: Rows = None,
    folder: Annotated[File, Option(metavar="DIR", help="with its subfolders")] = None,
    category: Annotated[Text, Option(metavar="NAME", help="a category of files")] = None,
    article: Annotated[Text, Option(metavar="TITLE_OR_URL")] = None,
    replace: Annotated[bool, Option("--replace", help="another picture of the same name")] = False,
) -> None:
    """Add images."""
    _one_of(context, "rows", "folder", "category", "article")
    from wiki_assist.search.adding import add_pictures, folder_pictures, row_pictures

    assistant = _assistant(context)
    search = assistant.site.search
    if rows:
        pictures = row_pictures(rows)
    elif folder:
        pictures = folder_pictures(folder)
    elif category:
        pictures = search.wiki_pictures(assistant.site.discovery.category_files(category))
    else:
        pictures = search.wiki_pictures([i.file for i in assistant.open(article or "").images])
    counts = add_pictures(own := search.index(create=True), search.embedder, pictures, replace)
    print(json.dumps({**counts, "images": len(own)}))
    if not counts["added"] + counts["unchanged"]:
        raise InputError("There was no image to add.")


@index.command()
def remove(context: Context, names: list[str]) -> None:
    """Remove images."""
    own, names, missing = _index(context), list(dict.fromkeys(names)), []
    for name in names:
        if not (own.remove(name) or own.remove(name.removeprefix("File:").replace("_", " "))):
            missing.append(f"“{name}”")
    removed = len(names) - len(missing)
    print(json.dumps({"removed": removed, "images": len(own)}))
    if missing:
        listed = ", ".join(missing)
        raise InputError(f"The index has no image {listed}. Removed {removed} of {len(names)}.")


@index.command()
def info(context: Context) -> None:
    """Print its size and encoder."""
    print(json.dumps(_index(context).summary()))


@index.command()
def repair(context: Context) -> None:
    """Rebuild its FAISS files."""
    _index(context).compact(afresh=True)
    info(context)


def _one_of(context: Context, *names: str) -> None:
    if sum(context.params[name] is not None for name in names) != 1:
        flags = ("TITLE_OR_URL" if name == "title" else f"--{name}" for name in names)
        context.fail(f"exactly one of the arguments {' '.join(flags)} is required")


def _assistant(context: Context, drafts: bool = False) -> "Assistant":
    """Make the assistant. Where it `drafts` for a wiki's article, say what the wiki's rule is."""
    from wiki_assist.settings import MODEL_TEXT_GUIDELINE, MODEL_TEXT_NOTICE

    assistant = wiki_assist.Assistant(**context.obj)
    if drafts and assistant.settings.model_text != "allow":
        log.warning("%s %s", MODEL_TEXT_NOTICE, MODEL_TEXT_GUIDELINE)
    return assistant


def _index(context: Context) -> "ImageIndex":
    from wiki_assist.search.image_index import ImageIndex
    from wiki_assist.settings import index_folder, load_settings

    return ImageIndex(index_folder(load_settings(**context.obj)))


def _upload(path: File, description: str = "") -> "Upload | None":
    from wiki_assist.vision.decode import read_image_bytes

    if description and not path:
        raise InputError("--description says what --image shows. Give both.")
    return wiki_assist.Upload(read_image_bytes(path), path.name, description) if path else None


def _listed_titles(assistant: "Assistant", titles: File, category: Text) -> list[str]:
    from wiki_assist.reports.batch import read_titles

    return read_titles(titles) if titles else assistant.site.wiki.category_articles(category or "")
