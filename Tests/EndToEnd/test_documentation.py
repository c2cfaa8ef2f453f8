"""What the README, the manual and the examples say is what the product does."""

import re
import subprocess

import pytest
from harness.workspace import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANIFEST = """// swift-tools-version: 6.0
import PackageDescription
let package = Package(
  name: "Example", dependencies: [.package(name: "flightcal", path: "%s")],
  targets: [.executableTarget(name: "Example", dependencies: [.product(name: "Timeline", package: "flightcal")])])
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def test_the_swift_example_runs_in_another_package_with_no_c_library(app):
    [example] = blocks(PAGES[0], "swift")
    app.write("Package.swift", MANIFEST % ROOT)
    app.write("Sources/Example/main.swift", example)
    result = subprocess.run(["swift", "run"], cwd=app.folder, capture_output=True, text=True)
    assert result.stdout.splitlines() == re.findall(r"^// (.*)", example, re.M), result.stderr
    assert {folder.name for folder in (app / ".build/debug").glob("*.build") if any(folder.glob("**/*.o"))} == {
        "Example.build",
        "Timeline.build",
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            assert anchor.replace("-", " ") in re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)


def test_whole_configurations_are_valid(app):
    examples = [text for page in PAGES for text in blocks(page, "yaml") if re.search("^feeds:", text, re.M)]
    assert len(examples) >= 3
    for example in examples:
        app.write("flightcal.yaml", example)
        app.run("check", env=dict.fromkeys(re.findall(r"env: (\w+)", example), "https://example.invalid/secret"))
