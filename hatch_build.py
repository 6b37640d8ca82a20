"""The hook that makes the compiled build. `HATCH_BUILD_HOOKS_ENABLE=1` turns it on."""

import os
import shlex
import shutil
import sysconfig
from typing import Any

from hatch_mypyc.plugin import MypycBuildHook


class CompilingHook(MypycBuildHook):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise SystemExit(
                "gameframework's compiled build cannot be editable. "
                "Drop -e, or unset HATCH_BUILD_HOOKS_ENABLE."
            )
        # Windows names none here, and setuptools says itself what to install.
        command = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "")
        if command and not shutil.which(command[0]):
            raise SystemExit(
                f"gameframework's compiled build needs a C compiler, and {command[0]} was not "
                "found. Install one, or unset HATCH_BUILD_HOOKS_ENABLE to get pure Python."
            )
        super().initialize(version, build_data)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        # They were built beside the source, where Python would import them in its place.
        self.clean([version])


def get_build_hook() -> type[CompilingHook]:
    return CompilingHook
