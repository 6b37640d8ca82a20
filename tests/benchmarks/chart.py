"""Draws the twenty features on both builds.

Usage: python -m tests.benchmarks.chart PURE.json COMPILED.json PICTURE
"""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt

BUILDS = ("Pure Python", "#9db8cc", -0.2), ("Compiled", "#1f6aa0", 0.2)
BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}


def draw(pure, compiled, picture):
    figure, axes = plt.subplots(figsize=(9, 8), layout="constrained")
    for file, (build, colour, offset) in zip((pure, compiled), BUILDS, strict=True):
        results = json.loads(Path(file).read_text(encoding="utf-8"))
        results = [each for each in results if each["row"]["is_in_mean"]]
        places = [at + offset for at in range(len(results))]
        ratios = [each["ratio"] for each in results]
        bars = axes.barh(places, ratios, height=0.4, color=colour, label=build)
        axes.bar_label(bars, fmt="%.1fx", padding=3, fontsize=8, bbox=BACKING)
    names = [each["row"]["name"].removeprefix("Features: ").replace("`", "") for each in results]
    axes.set_yticks(range(len(names)), names)
    axes.axvline(1, color="black", linewidth=1, zorder=0, label="Hand-written")
    axes.invert_yaxis()
    axes.margins(x=0.08, y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper right")
    axes.set_title("Time, as a ratio to hand-written code (less is faster)", loc="left")
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    draw(*sys.argv[1:])
