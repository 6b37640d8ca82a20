"""Draws the benchmark's results."""

import matplotlib.pyplot as plt

MET, MISSED = "#2a7ab0", "#d9822b"
BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 0.5, "alpha": 0.8}


def draw(results, path):
    goals = [each for each in results if each.row.limit is not None]
    peers = [each for each in results if "peer" in each.row.name]
    figure, (above, below) = plt.subplots(
        2, figsize=(10, 9), height_ratios=[len(goals) or 1, len(peers) or 1], layout="constrained"
    )
    _bars(
        above, goals, [each.row.name.replace("`", "") for each in goals], lambda each: each.is_met
    )
    limits = [each.row.limit for each in goals]
    above.scatter(limits, range(len(goals)), marker="|", s=220, color="black", label="goal")
    above.legend(loc="lower right", frameon=True)
    above.set_title("Our time divided by the baseline's (orange misses its goal)", loc="left")

    names = [f"{each.row.name.split(',')[0]}: {each.row.baseline}" for each in peers]
    _bars(below, peers, names, lambda each: each.ratio <= 1)
    below.set_xscale("log")
    below.xaxis.set_major_formatter("{x:g}")
    below.axvline(1, color="black", linewidth=1)
    below.set_title("Our time divided by another library's (orange: we are slower)", loc="left")
    figure.savefig(path, dpi=90)


def _bars(axes, results, names, is_good):
    colours = [MET if is_good(each) else MISSED for each in results]
    bars = axes.barh(names, [each.ratio for each in results], color=colours, height=0.65)
    labels = [each.shown_ratio for each in results]
    axes.bar_label(bars, labels, padding=8, fontsize=9, bbox=BACKING)
    axes.invert_yaxis()
    axes.margins(x=0.15, y=0.02)
    axes.spines[["top", "right"]].set_visible(False)
