"""The manual's examples run, and its tables are true to the code."""

import importlib
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack

import attrs
import pytest

from mjserver.cli.server_flags import FLAGS
from protocol import notices, requests
from tests.support.needs import ROOT, command
from tests.support.servers import PATIENCE, serving, started
from webtable.club.cli import serve
from webtable.club.exports import EXPORTS

PAGES = {
    path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
COMMANDS = ["mj-server", "mj-player", "mj-arena", "mj-table"]


def examples(page, language):
    return re.findall(f"(?s)```{language}\n(.*?)```", PAGES[page])


def on_a_test_address(argv, folder):
    """An example's command, kept to loopback and to ports that are free."""
    argv = [re.sub(r"^(localhost|[\w.]+\.\w+):\d+$", "127.0.0.1:0", word) for word in argv]
    if argv[:2] == ["mj-club", "serve"]:
        return [*argv, "--clients", "127.0.0.1:0"]
    if argv[0] == "mj-table":
        return [*argv, "--listen", "127.0.0.1:0", "--no-browser", "--data-dir", folder / "data"]
    return (
        [*argv, "--server", "127.0.0.1:0"]
        if argv[0] == "mj-server" and "--server" not in argv
        else argv
    )


@pytest.mark.parametrize(
    "page", ["README.md", "server.md", "club.md", "many-tables.md", "store.md", "table.md"]
)
def test_the_shell_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "saved-games", tmp_path / "saved-games")
    shutil.copy(ROOT / "tests/store/samples/version-1.db", tmp_path / "club.db")
    lines = "".join(examples(page, "sh")).splitlines()
    assert lines
    for line in (line.removeprefix("./run ") for line in lines if not line.startswith("./check")):
        name, *words = on_a_test_address(shlex.split(line, comments=True), tmp_path)
        with ExitStack() as opened:
            if name == "mj-table" and "--server" in words:
                words += ["--server", opened.enter_context(serving(tmp_path)).address]
            argv = [*command(name), *words]
            process = opened.enter_context(started(argv, cwd=tmp_path, stdout=subprocess.PIPE))
            # Whole games are played in tests/serving.
            if name in ("mj-server", "mj-table") or "serve" in words:
                assert process.stdout.readline().startswith(b"OK: "), line
                process.terminate()
            process.communicate(timeout=PATIENCE)
            assert process.returncode == 0, line


def test_the_bare_client_plays_a_game(tmp_path):
    (client,) = examples("protocol.md", "python")
    with serving(tmp_path, "--robots", 3, "--option-file", "quick", "--seed", 1) as server:
        argv = [sys.executable, "-c", client, *server.address.split(":")]
        subprocess.run(argv, check=True, timeout=PATIENCE * 3)
        assert server.wait() == 0
        assert "(Dunce" in server.stdout


def test_the_servers_flags_are_listed_with_their_help():
    rows = re.findall(
        r"^\| `(--[\w-]+).*` \| (.*) \|$", PAGES["server.md"].split("## Walls")[0], re.M
    )
    assert rows == [(flag.opts[0], flag.help) for flag in FLAGS]


def test_the_clubs_flags_and_the_columns_of_its_exports_are_listed():
    page = PAGES["club.md"]
    assert [flag for flag in serve.params if f"`{flag.opts[0]} " not in page] == []
    for what, (columns, _) in EXPORTS.items():
        (row,) = re.findall(rf"(?m)^\| `{what}` \|(.*)", page)
        assert tuple(re.findall(r"`(\w+)`", row)) == columns


@pytest.mark.parametrize("name", COMMANDS)
def test_every_flag_is_in_the_manual_and_every_example_uses_real_ones(name):
    usage = subprocess.run([*command(name), "--help"], capture_output=True, text=True).stdout
    flags = set(re.findall(r"--[\w-]+", " ".join(re.findall(r"(?m)^  (-.*?)(?:  |$)", usage))))
    assert "--version" in flags
    manual = "".join(PAGES.values())
    assert [flag for flag in flags if not re.search(rf"{flag}\b", manual)] == []
    for use in re.findall(rf"(?m)(?:^|`|run ){name} ([^`\n#|]*)", manual):
        assert set(re.findall(r"--[\w-]+", use)) <= flags, use


def test_every_message_is_listed_with_its_fields():
    for kind in (*requests.decode.kinds.values(), *notices.decode.kinds.values()):
        fields = (field.name for field in attrs.fields(kind))
        assert f"| `{' '.join([kind.NAME or kind.__name__, *fields])}`" in PAGES["protocol.md"]


def test_the_listed_names_are_exported_and_no_others():
    listed = {}
    for module, text in re.findall(r"(?s)## `([\w.]+)`(.*?)(?=\n## |$)", PAGES["api.md"]):
        listed[module] = sorted(
            re.findall(r"`(\w+)`", "".join(re.findall(r"(?m)^\| `.*?\|", text)))
        )
    exported = {}
    for package in ("protocol", "mjserver", "robots", "webtable"):
        for path in (ROOT / package).rglob("*.py"):
            module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            source = path.read_text("utf-8")
            if "__all__" in source:
                module = module.removesuffix(".__init__")
                exported[module] = sorted(importlib.import_module(module).__all__)
            elif path.stem == "__init__":  # whatever a package's own file binds looks public
                assert not re.search(
                    r"(?m)^(from |import |def |class |[^\W_]\w*(:.*)? = )", source
                ), path
    assert exported == listed


def test_the_readme_leads_to_every_page():
    assert {page for page in PAGES if f"(docs/{page})" not in PAGES["README.md"]} == {"README.md"}


def test_links_and_named_files_exist():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        text = page.read_text("utf-8")
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            path = page.parent / target if target else page
            assert path.exists(), f"{page}: {target}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8").lower())
                slugs = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
                assert anchor in slugs, f"{page}: {target}#{anchor}"
    for name in re.findall(r"`(\w+/[\w/]+\.py)`", PAGES["architecture.md"]):
        assert (ROOT / name).exists() or (ROOT / "mjserver" / name).exists(), name
