import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def test_the_settings_reference_is_current():
    reference = runpy.run_path(str(ROOT / "scripts" / "write_settings_reference.py"))["reference"]()
    assert (ROOT / "docs" / "settings.md").read_text(encoding="utf-8") == reference


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
