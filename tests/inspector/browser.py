"""The system's Chromium, driven by Playwright, and its Firefox, which Playwright cannot drive."""

import asyncio
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tests.requirements import need_module, need_program

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def chromium():
    need_module("playwright")
    program = need_program("chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=OFFLINE) as browser,
    ):
        yield browser


FIREFOX_OFFLINE = """
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
"""


def run_in_firefox(profile, url, script):
    """Open a page through WebDriver BiDi. Return a script's text, and a picture in base64."""
    (profile / "user.js").write_text(FIREFOX_OFFLINE)
    command = [need_program("firefox-esr"), "--headless", "--no-remote", "--profile", profile]
    command += "--remote-debugging-port", "0", "about:blank"
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            with ThreadPoolExecutor(1) as pool:  # Playwright may have a loop in this thread
                driving = asyncio.wait_for(_drive(address, url, script), 120)
                return pool.submit(asyncio.run, driving).result()
        finally:
            process.terminate()
            process.communicate()


async def _drive(address, url, script):
    from aiohttp import ClientSession

    async with ClientSession() as client, client.ws_connect(f"{address}/session") as socket:

        async def call(method, **params):
            await socket.send_json({"id": 1, "method": method, "params": params})
            answer = await socket.receive_json()
            assert answer["type"] == "success", answer
            return answer["result"]

        await call("session.new", capabilities={})
        tab = {"context": (await call("browsingContext.create", type="tab"))["context"]}
        await call("browsingContext.navigate", url=url, wait="complete", **tab)
        outcome = await call("script.evaluate", expression=script, target=tab, awaitPromise=True)
        assert outcome["type"] == "success", outcome
        picture = await call("browsingContext.captureScreenshot", **tab)
        return outcome["result"]["value"], picture["data"]


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


def row(page, name):
    return page.get_by_role("listbox").get_by_role("option", name=name)
