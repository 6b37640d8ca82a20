"""The built wheel, used away from the checkout."""

import subprocess
import sys
import zipfile

import pytest

import gameframework
from tests.requirements import need_module, need_program
from tests.support import CHECKOUT


def python(*arguments, cwd):
    result = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    dist, site = tmp_path_factory.mktemp("dist"), tmp_path_factory.mktemp("site")
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", dist, CHECKOUT, cwd=dist)
    (wheel,) = dist.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    return site


def test_the_wheel_holds_the_typed_package_alone(unpacked):
    assert [path.name for path in unpacked.iterdir() if path.suffix != ".dist-info"] == [
        "gameframework"
    ]
    assert (unpacked / "gameframework" / "py.typed").is_file()


def test_the_wheel_runs_outside_the_checkout(unpacked):
    program = """
import gameframework as gf

class Idle(gf.FsmState[str]):
    def on_update(self, fsm, dt, real_dt):
        print(fsm.owner, dt)

with gf.GameFramework() as game:
    game.get_module(gf.FsmManager).spawn("guard", Idle())
    game.update(0.5)
print(gf.__file__)
"""
    assert python("-E", "-c", program, cwd=unpacked).splitlines() == [
        "guard 0.5",
        str(unpacked / "gameframework" / "__init__.py"),
    ]


def test_importing_loads_no_third_party_module_but_attrs_and_typing_extensions(unpacked):
    program = """
import sys
before = set(sys.modules)
import gameframework
print(*set(sys.modules) - before)
"""
    loaded = {name.partition(".")[0] for name in python("-E", "-c", program, cwd=unpacked).split()}
    assert loaded - sys.stdlib_module_names - {"attr", "attrs", "typing_extensions"} == {
        "gameframework"
    }


def test_the_wheel_holds_the_inspectors_page(unpacked):
    def page_in(root):
        return sorted(path.name for path in (root / "gameframework/inspector/static").iterdir())

    assert "index.html" in page_in(unpacked)
    assert page_in(unpacked) == page_in(CHECKOUT)


FROZEN_GAME = """
from http.client import HTTPConnection
from urllib.parse import urlsplit
from gameframework.inspector import Inspector

inspector = Inspector()
address = urlsplit(inspector.url)
for name in "", "main.js", "page.css":
    connection = HTTPConnection(address.netloc)
    connection.request("GET", address.path + name)
    print(connection.getresponse().status)
    connection.close()
inspector.shutdown()
"""


def test_the_wheel_tells_pyinstaller_to_bundle_the_inspectors_page(unpacked, tmp_path, monkeypatch):
    need_module("PyInstaller")
    need_module("aiohttp")
    if sys.platform == "linux":
        need_program("objdump")
    monkeypatch.setenv("PYINSTALLER_CONFIG_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(unpacked))
    (tmp_path / "main.py").write_text(FROZEN_GAME)
    python("-m", "PyInstaller", "--exclude-module=numpy", "main.py", cwd=tmp_path)

    result = subprocess.run([tmp_path / "dist/main/main"], capture_output=True, text=True)
    assert (result.stderr, result.stdout.splitlines()[1:]) == ("", ["200"] * 3)


def test_the_version_is_the_wheels_and_the_newest_in_the_changelog(unpacked):
    (info,) = unpacked.glob("*.dist-info")
    newest = (CHECKOUT / "CHANGELOG.md").read_text(encoding="utf-8").split("\n## ")[1].split()[0]
    assert info.name == f"gameframework-{gameframework.__version__}.dist-info"
    assert newest == gameframework.__version__
