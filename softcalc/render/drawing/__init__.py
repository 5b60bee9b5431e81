"""Converting a `Drawing` to a `Scene`, which the SVG and TikZ writers serialize."""

import hashlib
import pickle

from softcalc.document.figures import Chart, Drawing, Graph, Panels, Picture, Surface, Wheel
from softcalc.render import paper
from softcalc.render.drawing import charts, diagrams, graphs, surfaces
from softcalc.render.drawing.scene import Scene
from softcalc.render.drawing.series import LegendEntry, add_legend, build_legend_entries

# In points. `_MAX_HEIGHT` leaves space on the page for a caption.
_CHART_SIZE = (320, 175)
_MIN_PANEL_WIDTH = 105
_MAX_HEIGHT = 600
_MAX_CACHED_SCENES = 32
# By the digest of the drawing and its size, from the least to the most recently used.
_scene_cache: dict[bytes, Scene] = {}


def draw_scene(drawing: Drawing, chart_size: tuple[float, float] = _CHART_SIZE) -> Scene:
    """Draw `drawing`, scaled to fit the page. `chart_size` is in points."""
    if isinstance(drawing, Panels):
        scene = _draw_panels(drawing)
    elif isinstance(drawing, Chart | Surface):
        scene = _draw_single_figure(drawing, *chart_size)
    else:
        scene = _draw_single_figure(drawing, paper.WIDTH - 20, 330)
    return scene.fit_within(paper.WIDTH, _MAX_HEIGHT)


def draw_cached_scene(drawing: Drawing, chart_size: tuple[float, float]) -> Scene:
    """Return `draw_scene`'s result, which must not be modified. Exam papers repeat figures."""
    digest = hashlib.sha256(pickle.dumps((drawing, chart_size))).digest()
    scene = _scene_cache.pop(digest, None) or draw_scene(drawing, chart_size)
    _scene_cache[digest] = scene
    if len(_scene_cache) > _MAX_CACHED_SCENES:
        del _scene_cache[next(iter(_scene_cache))]
    return scene


def _draw_single_figure(
    drawing: Drawing, width: float, height: float, has_legend: bool = True
) -> Scene:
    if isinstance(drawing, Graph):
        return graphs.draw_graph(drawing, width, height)
    if isinstance(drawing, Picture):
        return diagrams.draw_picture(drawing, width, height)
    if isinstance(drawing, Wheel):
        return diagrams.draw_wheel(drawing)
    if isinstance(drawing, Surface):
        return surfaces.draw_surface(drawing)
    assert isinstance(drawing, Chart)
    return charts.draw_chart(drawing, width, height, has_legend)


def _draw_panels(panels: Panels) -> Scene:
    column_count = max(map(len, panels.rows), default=1)
    chart_items = [item for row in panels.rows for item in row if isinstance(item, Chart)]
    width, height = _compute_panel_size(column_count, len(panels.rows), bool(chart_items))
    has_graphs = any(isinstance(item, Graph) for row in panels.rows for item in row)
    shared_legend = _find_shared_legend(chart_items)
    rows = [
        [
            Scene() if item is None else _draw_single_figure(item, width, height, not shared_legend)
            for item in row
        ]
        for row in panels.rows
    ]
    scene = Scene.from_grid(rows, gap=24 if has_graphs else 10)
    left, _, right, _ = scene.box
    add_legend(scene, shared_legend, (left + right) / 2, right - left)
    return scene


def _compute_panel_size(column_count: int, row_count: int, has_charts: bool) -> tuple[float, float]:
    min_width, max_height = 30, 150
    if has_charts:
        # Charts get shorter as rows are added, whereas a tree needs its full height.
        min_width, max_height = _MIN_PANEL_WIDTH, max(190 - 40 * row_count, 76)
    width = min(max((paper.WIDTH + 8) / column_count - 12, min_width), _CHART_SIZE[0])
    return width, min(width, max_height)


def _find_shared_legend(chart_items: list[Chart]) -> list[LegendEntry]:
    """Return the legend entries if several charts all have the same ones, else an empty list."""
    if len(chart_items) < 2:
        return []
    first, *others = map(build_legend_entries, chart_items)
    return first if all(entries == first for entries in others) else []
