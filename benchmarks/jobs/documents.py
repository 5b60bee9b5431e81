"""Each starter as a PDF with its figures, and long tables as text and CSV."""

from benchmarks.timing import SOFTCALC, Measurement, measure_startup_ratio, time_commands
from softcalc import registry

ROW_COUNT = 10_000


def run_benchmark(output_directory):
    """Yield the PDF times, and the time and scaling of long tables."""
    # `recognize` trains a network first, so it has its own goal.
    for method in sorted(set(registry.list_method_names()) - {"recognize"}):
        starter, pdf = registry.get_starter_path(method), output_directory / f"{method}.pdf"
        command = [*SOFTCALC, method, starter, "-o", pdf]
        yield measure_startup_ratio(f"{method} as PDF", command, goal=2.5, repeat_count=3)
    for output_format in ("table", "csv"):
        sizes = (4, ROW_COUNT, 4 * ROW_COUNT)
        runs = time_commands(
            *(_build_long_run_command(row_count, output_format) for row_count in sizes)
        )
        for row_count, run in zip(sizes, runs, strict=True):
            if run.stdout.count("\n") < row_count:
                raise RuntimeError(f"fewer than {row_count} rows were printed as {output_format}")
        baseline_seconds, short_seconds, long_seconds = (run.seconds for run in runs)
        yield Measurement(f"{ROW_COUNT:,} rows as {output_format}", short_seconds, "s")
        growth = (long_seconds - baseline_seconds) / (short_seconds - baseline_seconds)
        yield Measurement(
            f"four times the rows as {output_format}", growth, "times as long", goal=5
        )


def _build_long_run_command(row_count, output_format):
    keys = ["gate=AND", "rate=0.01", f"epochs={row_count // 4}"]
    settings = [part for key in keys for part in ("--set", key)]
    return [*SOFTCALC, "adaline", *settings, "--steps", "all", "--format", output_format]
