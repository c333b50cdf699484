"""Checks that the manual of the checkout in the first argument agrees with itself, its source and `accc --help`."""
import pathlib
import re
import subprocess
import sys

top, accc = pathlib.Path(sys.argv[1]), sys.argv[2]
pages = [top / "README.md", *(page for name in ["docs", "examples", "bench"] for page in (top / name).rglob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def broken_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: the link to {link} is broken"
    folders = "bench|driver|examples|frontend|lowering|runtime|scripts|targets|test"
    for path in re.findall(rf"`((?:{folders})/[\w./-]*)`", prose(page)):
        if not (top / path).exists():
            yield f"{page}: there is no {path}"


def undocumented_settings():
    """The manual page and the options page name every variable that is read, and every option of the summary."""
    sources = "".join(file.read_text() for name in ["driver", "runtime"] for file in (top / name).rglob("*.c"))
    readers = "getenv|environment_[a-z]+|settings_[a-z]+|number_setting|start_with_file|read_variable"
    variables = re.findall(rf'(?:{readers})\("(ACCC?_\w+)"', sources)
    options = re.findall(r"^  (-[\w-]+)", subprocess.check_output([accc, "--help"], text=True), flags=re.MULTILINE)
    assert "ACC_TIME" in variables and "-Minfo" in options
    for page in ["options.md", "accc.1"]:
        words = re.findall(r"[\w-]+", (top / "docs" / page).read_text().replace("\\-", "-"))
        yield from (f"docs/{page} lacks {name}" for name in sorted({*variables, *options}) if name not in words)


faults = [*(fault for page in pages for fault in broken_links(page)), *undocumented_settings()]
sys.exit("\n".join(faults) or 0)
