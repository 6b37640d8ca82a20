"""The built wheel, used away from the checkout."""

import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT


def python(*arguments, cwd):
    result = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    dist, site = tmp_path_factory.mktemp("dist"), tmp_path_factory.mktemp("site")
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", dist, ROOT, cwd=dist)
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
    assert page_in(unpacked) == page_in(ROOT)
