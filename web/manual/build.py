"""Builds the site of the manual and the tutorial. `web/build-manual` runs this, with mdBook on the path.

mdBook renders a copy of the Markdown. Each source file or folder that it links to then gets a page of its own,
because a browser would download a `.rs` or a `.ron` file instead of showing it.
"""

from __future__ import annotations

import html
import os
import re
import shutil
import subprocess
import sys
import tempfile
from html.parser import HTMLParser
from pathlib import Path
from string import Template
from urllib.parse import quote, unquote, urlsplit

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SITE = ROOT / "web/dist/manual"
CONTENTS = HERE / "contents.md"

PICTURE_ENDINGS = {".gif", ".jpg", ".png", ".svg"}
# The highlighter does not know RON, which is near enough to Rust.
LANGUAGES = {".js": "javascript", ".json": "json", ".ron": "rust", ".rs": "rust", ".toml": "toml", ".yml": "yaml"}
# What a build or a run may have left in a folder that the manual links to.
UNLISTED_NAMES = {".ganas", ".git", "dist", "dist-game", "node_modules", "target"}

CONTENTS_ENTRY = re.compile(r"(?P<bullet>- )?\[(?P<title>.*)\]\((?P<path>.+)\)")
LINK_IN_HTML = re.compile(r'(?P<before><(?:a|img)\b[^>]*? (?:href|src)=")(?P<address>[^"]*)')


def fail_if_any(errors: list[str]) -> None:
    if errors:
        sys.exit("\n".join(f"error: {error}" for error in errors))


def find_pages() -> set[Path]:
    """The Markdown files that the site must have, as paths from the project's root."""
    files = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    for folder in (ROOT / "tutorial").iterdir():
        # These two hold the chapters' projects.
        if folder.name not in ("start", "finished"):
            files.extend(folder.glob("**/*.md"))
    files.extend(ROOT.glob("tutorial/*.md"))
    return {file.relative_to(ROOT) for file in files}


def title_of(page: Path) -> str:
    heading = re.search(r"^# (.+)", (ROOT / page).read_text(encoding="utf-8"), re.MULTILINE)
    if heading is None:
        sys.exit(f"error: {page} has no title; start it with a line such as `# Title`")
    return heading[1]


def make_summary(pages: set[Path]) -> str:
    """Fills in the titles and the chapters of `contents.md`, and checks that it lists every page."""
    lines = []
    listed = set()
    errors = []
    for line in CONTENTS.read_text(encoding="utf-8").splitlines():
        entry = CONTENTS_ENTRY.fullmatch(line)
        if entry is None:
            lines.append(line)
            continue
        page = Path(entry["path"])
        if page not in pages:
            errors.append(f"{CONTENTS.relative_to(ROOT)} lists {page}, but there is no such page")
            continue

        lines.append(f"{entry['bullet'] or ''}[{entry['title'] or title_of(page)}]({page.as_posix()})")
        listed.add(page)
        if entry["bullet"] and page.name == "README.md":
            chapters = sorted(other for other in pages - {page} if other.parent == page.parent)
            lines.extend(f"  - [{title_of(chapter)}]({chapter.as_posix()})" for chapter in chapters)
            listed.update(chapters)

    for page in sorted(pages - listed):
        errors.append(f"{page} is missing from the contents; add `- []({page})` to {CONTENTS.relative_to(ROOT)}")
    fail_if_any(errors)
    return "\n".join(lines) + "\n"


def copy_file(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, destination)


def run_mdbook(pages: set[Path], summary: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder)
        for page in pages:
            copy_file(ROOT / page, book / "src" / page)
        (book / "src/SUMMARY.md").write_text(summary, encoding="utf-8")
        copy_file(HERE / "book.toml", book / "book.toml")
        copy_file(HERE / "book.css", book / "book.css")
        copy_file(ROOT / "web/page/icon.svg", book / "theme/favicon.svg")
        if subprocess.run(["mdbook", "build", "--dest-dir", SITE, book], check=False).returncode != 0:
            sys.exit("error: mdBook could not build the site")


def address_of(target: Path, page: Path) -> str:
    """The relative address by which one file of the site links to another."""
    return quote(Path(os.path.relpath(target, page.parent)).as_posix())


def local_target(address: str, page: Path) -> Path | None:
    """The file that an address in a page stands for, or None if it is on another site."""
    parts = urlsplit(address)
    if parts.scheme or parts.netloc:
        return None
    if not parts.path:
        return page
    return Path(os.path.normpath(page.parent / unquote(parts.path)))


def publish_source(source: Path) -> Path:
    """Puts a picture, a source file or a folder of the project on the site, and returns its place there."""
    path = source.relative_to(ROOT)
    if source.suffix in PICTURE_ENDINGS:
        copy_file(source, SITE / path)
        return SITE / path

    # Hosts leave out hidden folders, such as `.github`.
    parts = [re.sub(r"^\.", "dot-", part) for part in path.parts]
    page = SITE / "source" / ("/".join(parts) + ".html")
    if page.exists():
        return page

    content = folder_as_html(source, page) if source.is_dir() else file_as_html(source)
    template = Template((HERE / "source.html").read_text(encoding="utf-8"))
    text = template.substitute(path=html.escape(path.as_posix()), site=address_of(SITE, page), content=content)
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(text, encoding="utf-8")
    return page


def folder_as_html(folder: Path, page: Path) -> str:
    items = []
    for child in sorted(folder.iterdir()):
        if child.name in UNLISTED_NAMES or child.is_symlink():
            continue
        name = child.name + "/" if child.is_dir() else child.name
        items.append(f'<li><a href="{address_of(publish_source(child), page)}">{html.escape(name)}</a></li>')
    return f"<ul>{''.join(items)}</ul>"


def file_as_html(file: Path) -> str:
    try:
        text = file.read_text(encoding="utf-8")
    except UnicodeDecodeError:
        return "<p>This file is not UTF-8 text. Open it in a clone of Ganas.</p>"
    language = LANGUAGES.get(file.suffix, "plaintext")
    return f'<pre><code class="language-{language}">{html.escape(text)}</code></pre>'


def finish_page(page: Path, rendered: set[Path]) -> None:
    """Points a rendered page's links to the project's files at their places on the site."""

    def relink(link: re.Match[str]) -> str:
        target = local_target(html.unescape(link["address"]), page)
        if target is None or target in rendered or SITE not in target.parents:
            return link[0]
        source = ROOT / target.relative_to(SITE)
        # mdBook takes every link to Markdown for one to a page of the book.
        if source.suffix == ".html" and not source.exists():
            source = source.with_suffix(".md")
        if not source.exists():
            return link[0]
        return link["before"] + address_of(publish_source(source), page)

    text = LINK_IN_HTML.sub(relink, page.read_text(encoding="utf-8"))
    text = text.replace('<code class="language-ron">', '<code class="language-rust">')
    if page.parent.parent == SITE / "tutorial":
        text = text.replace("<main>", f'<main lang="{page.parent.name}">')
    page.write_text(text, encoding="utf-8")


class PageReader(HTMLParser):
    """Collects what a page links to or loads, and the anchors that it has."""

    def __init__(self, page: Path) -> None:
        super().__init__()
        self.addresses: list[str] = []
        self.anchors: set[str] = set()
        self.feed(page.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if value is not None and name in ("href", "src"):
                self.addresses.append(value)
            elif value is not None and name == "id":
                self.anchors.add(value)


def find_broken_links() -> list[str]:
    readers = {page: PageReader(page) for page in sorted(SITE.glob("**/*.html"))}
    errors = []
    for page, reader in readers.items():
        for address in reader.addresses:
            target = local_target(address, page)
            if target is None:
                continue
            anchor = unquote(urlsplit(address).fragment)
            if SITE not in target.parents or not target.is_file():
                errors.append(f"{page.relative_to(SITE)} links to {address}, but there is no such file")
            elif anchor and target in readers and anchor not in readers[target].anchors:
                errors.append(f"{page.relative_to(SITE)} links to {address}, but there is no such heading")
    return errors


def main() -> None:
    pages = find_pages()
    run_mdbook(pages, make_summary(pages))

    # mdBook copies the first page to index.html.
    rendered = {SITE / "index.html"} | {SITE / page.with_suffix(".html") for page in pages}
    for page in sorted(rendered):
        finish_page(page, rendered)
    fail_if_any(find_broken_links())
    print(f"Built {SITE.relative_to(ROOT)}, with {len(pages)} pages.")


if __name__ == "__main__":
    main()
