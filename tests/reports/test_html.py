import os
import shutil

import pytest
from conftest import HOSTILE
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(
    CHROMIUM is None and "MUSAPORT_NEEDS_TOOLS" not in os.environ,
    reason="Chromium is not installed",
)


@pytest.fixture(scope="module")
def browser():
    assert CHROMIUM, "Chromium is not installed, and MUSAPORT_NEEDS_TOOLS is set"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, check, tmp_path):
    """Opens a tree's report. Any script error or request fails the test."""
    troubles = []

    def open_report(tree, *options, **settings):
        check(tree, *options, "--format", "html", "-o", tmp_path / "report.html")
        page = browser.new_page(offline=True, **settings)
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("request", lambda each: "report.html" in each.url or troubles.append(each.url))
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    assert troubles == []


def names(page):
    return page.locator("#findings-table td:nth-child(4)")


def test_overview(show, tree):
    page = show(tree)
    expect(page.locator("#verdict h2")).to_have_text("2 of 5 files have no errors")
    expect(page.locator("#work td:nth-child(1)").first).to_have_text("NVML")
    page.locator("#verdict").get_by_role("link", name="errors").click()
    assert {"nvmlInit", "nvmlShutdown"} <= set(names(page).all_text_contents())


def test_the_kernel_table(show, kernel_tree):
    page = show(kernel_tree)
    opening = page.locator("#overview-view h2").first
    expect(opening).to_have_text(
        "Kernels: 1 ready (1 cannot build yet), 1 emulated (1 cannot build yet), 1 traps, 1 blocked"
    )
    expect(page.locator("#kernel-counts")).to_contain_text("nothing known stops")
    kernels = page.locator("#kernels-table td:nth-child(2)")
    opening.get_by_text("1 traps").click()
    expect(kernels).to_have_text(["gives_up"])
    page.select_option("#status", "")
    expect(kernels).to_have_text(["timed", "gives_up", "waits", "plain"])
    page.fill("#kernel-filter", "STAMP")
    expect(kernels).to_have_text(["timed"])
    expect(page.locator("#kernels-table td:nth-child(4) a")).to_have_text(["stamp", "mov.u64"])
    page.locator("#kernels-table").get_by_role("link", name="mov.u64").click()
    expect(page.locator("#diff :focus")).to_contain_text("'%gridid' has no portable form")
    assert page.evaluate("window.hacked") is None


def test_the_work_list(show, kernel_tree):
    page = show(kernel_tree)
    gains = page.locator("#work td:nth-child(2)")
    expect(gains).to_have_text(["frees 1 of 1 kernel"] * 2 + ["host code, 1 use"] * 3)
    page.locator("#work").get_by_role("button", name="Show all 7").click()
    expect(gains.last).to_have_text("slows 1 kernel")
    row = page.locator("#work tr", has_text="gives_up")
    expect(row).to_contain_text("Write a portable branch")
    row.get_by_role("link").click()
    expect(page.locator("#diff :focus")).to_contain_text("gives up with __trap()")


def test_filter_and_sort(show, tree):
    page = show(tree)
    page.locator("header").get_by_text("Findings").click()
    # The first is the note that Clang cannot read UTF-16.
    ordered = ["", "cudaFrob", "cudaZap", "nvmlInit", "nvmlInit", "nvmlShutdown"]
    for expected in ordered, ordered[::-1]:
        page.get_by_role("button", name="Name").click()
        expect(names(page)).to_have_text(expected)
    page.fill("#filter", "KERNEL")
    expect(names(page)).to_have_text(["nvmlInit", "cudaFrob"])
    page.select_option("#severity", "warning")
    expect(names(page)).to_have_text(["cudaFrob"])


def test_the_diff_by_keyboard(show, tree):
    page = show(tree)
    page.keyboard.press("/")
    page.keyboard.type("kernel nvml")
    page.locator("#findings-table a").press("Enter")
    expect(page.locator("#diff h2")).to_have_text("src/kernel.cu → kernel.mu")
    expect(page.locator("#diff :focus")).to_contain_text("'nvmlInit' does not port")
    rows = [row.locator("td").all_text_contents() for row in page.locator("#diff tr").all()]
    assert ["", "", "2", '#include "../musaport_support/guards.h"'] in rows
    assert ["2", "#if __CUDA_ARCH__ >= 800", "3", "#if MUSAPORT_CUDA_ARCH >= 800"] in rows
    at = rows.index(["25", "  cudaFree(p);", "26", "  musaFree(p);"])
    assert "nvmlInit();" in rows[at + 1][1] and "does not port" in rows[at + 2][0]
    page.keyboard.press("n")
    expect(page.locator("#diff :focus")).to_contain_text("cudaFrob")
    page.locator("#tree summary", has_text="deep").press("Enter")
    page.locator("#tree").get_by_text("clean.h").press("Enter")
    expect(page.locator("#diff")).to_contain_text("0 edits, 0 findings")


def test_hostile_text_stays_inert(show, tree):
    # Without the policy, so that it cannot hide a fault in the escaping.
    page = show(tree, bypass_csp=True)
    page.keyboard.press("3")
    page.locator("#tree").get_by_text("<img src=x").click()
    expect(page.locator("#diff")).to_contain_text(f"{HOSTILE} @@data@@")
    page.locator("#tree").get_by_text("wide.cu").click()
    expect(page.locator("#diff")).to_contain_text("// 中文")
    page.keyboard.press("2")
    expect(page.locator("#findings-table")).to_contain_text("\\xFF\\x0A.cu")
    assert page.evaluate("[window.hacked ?? 0, document.images.length]") == [0, 0]


def test_light_and_dark(show, tree):
    def is_dark(page):
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0]) < 128

    assert not is_dark(show(tree, color_scheme="light"))
    page = show(tree, color_scheme="dark")
    assert is_dark(page)
    page.click("#theme")
    assert not is_dark(page)


def test_thousands_of_files_keep_the_page_small(show, tmp_path):
    for i in range(3000):
        (tmp_path / f"many/{i % 50}").mkdir(parents=True, exist_ok=True)
        (tmp_path / f"many/{i % 50}/{i}.cu").write_text(f"int x = nvmlCall{i}();\n")
    page = show(tmp_path / "many", "--no-semantic")
    page.keyboard.press("2")
    page.click("#next")
    expect(page.locator("#count")).to_have_text("201 to 400 of 3,000 findings")
    assert page.locator("*").count() < 3000
