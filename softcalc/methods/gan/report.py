"""The report of `gan`."""

from softcalc.document.inline import format_text
from softcalc.document.report_builder import ReportBuilder
from softcalc.methods.gan.figures import plot_logarithms
from softcalc.methods.gan.model import GanProblem
from softcalc.methods.gan.solver import GanState

_ANSWER_NAMES = {
    "value": "Value $V",
    "discriminator_loss": "Discriminator loss $L_D",
    "generator_loss": "Generator loss $L_G",
}


def build_report(report: ReportBuilder[GanProblem, GanState]) -> None:
    """Add the discriminator's outputs, each expectation longhand, and the losses."""
    problem = report.problem
    report.add_givens(
        format_text("Real samples $D(x) = {}$", problem.real),
        format_text("Generated samples $D(G(z)) = {}$", problem.fake),
    )
    report.add_rules(
        format_text("$T_1$ is the mean of log D(x), and $T_2$ of log(1 − D(G(z)))"),
        format_text("$V = T_1 + T_2$ and $L_D = -V$"),
    )
    if report.state.objective == "minimax":
        report.add_rules(format_text("$L_G = T_2$"))
    else:
        report.add_rules(format_text("$L_G = -T_3$, where $T_3$ is the mean of log D(G(z))"))
    for step in report.steps:
        report.add_longhand(f"Term {step.row}", step.records, step["term"])
    report.add_step_table(["term"], ["logarithms"], ["mean"], heading="")
    report.add_figure(
        "The logarithm of each sample",
        lambda: plot_logarithms(problem.real, problem.fake, problem.base, report.state.objective),
    )
    report.add_longhand("Losses", report.answer.records)
    for key, name in _ANSWER_NAMES.items():
        if report.answer[key] is None:
            report.add_answers(format_text(f"{name}$ is not finite."))
        else:
            report.add_answers(format_text(f"{name} = {{}}$", report.answer[key]))
