"""The faintpraise command. Exit status: 0 done, 2 the input or options are at fault, 1 anything else."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from faintpraise import __version__
from faintpraise.errors import InputError, RunError, command_line, did_you_mean
from faintpraise.plumbing import hub
from faintpraise.plumbing.atomic import plain, write_text
from faintpraise.plumbing.kernel import safe_message
from faintpraise.runs.steps import STEPS, number, resolved
from faintpraise.settings import GUESSED, OPTIONS, Settings, as_texts, flag, load

if TYPE_CHECKING:
    from faintpraise.reading.sample import Sample

_SEVERAL_AT_ONCE = ("levels", "missing", "annotations", "keep", "mask", "theme_columns", "ignore")
_FLAGS = {flag(name): option for name, option in OPTIONS.items() if name != "data"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # jsonschema does without this optional checker, which no notebook needs and which takes a second to import.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        options, extra = _parser().parse_known_args(arguments)
        if extra and options.command is not _lab:
            raise InputError(_not_understood(extra))
        options.extra = extra
        options.command(options)
        return 0
    except KeyboardInterrupt:
        print("faintpraise: Interrupted. The same command resumes the run.", file=sys.stderr)
        return 1
    except Exception as error:
        unforeseen = (
            ""
            if isinstance(error, InputError | RunError)
            else ". Finished steps are kept for the next run."
        )
        print(f"faintpraise: {safe_message(error)}{unforeseen}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1


def _not_understood(words: list[str]) -> str:
    if flags := [word.partition("=")[0] for word in words if word.startswith("--")]:
        return f"There is no option {flags[0]}.{did_you_mean(flags[0], _FLAGS)}"
    return (
        "There is a value without an option. Put quotes around a value that holds spaces. For several values, repeat "
        "the option, as in --group gender --group race."
    )


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        "faintpraise",
        description="Are some groups written about differently for the same performance?",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(action: Any) -> argparse.ArgumentParser:
        summary = action.__doc__
        own = commands.add_parser(
            action.__name__.strip("_"), help=summary, description=summary, allow_abbrev=False
        )
        own.set_defaults(command=action)
        return own

    start, run, check, sheets, lab, download = map(
        command, [_start, _run, _check, _sheets, _lab, _download]
    )
    for of_a_study in (run, check, sheets):
        _add_settings(of_a_study)
    start.add_argument("--no-browser", action="store_true", help="only print the link")
    start.add_argument(
        "--port", type=int, choices=range(1, 2**16), default=8866, metavar="N", help="default 8866"
    )
    which = run.add_mutually_exclusive_group()
    which.add_argument(
        "--from",
        dest="first",
        type=number,
        choices=STEPS,
        metavar="STEP",
        help="the first step, 1 to 6",
    )
    which.add_argument("--only", type=number, choices=STEPS, metavar="STEP", help="run one step")
    check.add_argument("--json", action="store_true", help="print the data object of results.json")
    check.add_argument(
        "--write-config",
        nargs="?",
        const="study.toml",
        metavar="FILE",
        help="save the options as TOML",
    )
    sheets.add_argument(
        "--annotators", type=int, choices=range(1, 21), default=3, metavar="N", help="default 3"
    )
    sheets.add_argument(
        "--measures",
        action="extend",
        nargs="+",
        metavar="NAME",
        help="code these, and not the rating",
    )
    sheets.add_argument(
        "--size", type=int, metavar="N", help="how many comments to code (default 300)"
    )
    lab.add_argument("directory", nargs="?", type=Path, metavar="DIR", help="a run folder")
    download.add_argument(
        "--model", action="append", metavar="M", help="fast (default), paper, or a hub name"
    )
    return parser


def _add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="*", metavar="DATA", help=OPTIONS["data"].metadata["help"])
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="options as TOML; flags take precedence"
    )
    for name, option in _FLAGS.items():
        about = option.metadata
        how = {
            "type": about["kind"],
            "metavar": about["metavar"],
            "action": "append" if about["many"] else "store",
        }
        if about["kind"] is bool:
            how = {"action": argparse.BooleanOptionalAction}
        elif option.name in _SEVERAL_AT_ONCE:
            how |= {"action": "extend", "nargs": "+"}
        parser.add_argument(name, help=about["help"], **how)


def _settings(options: argparse.Namespace) -> Settings:
    given = {
        name: value
        for name, value in vars(options).items()
        if name in OPTIONS and value not in (None, [])
    }
    return (load(options.config) if options.config else Settings()).changed(given)


def _start(options: argparse.Namespace) -> None:
    """Run a study from the browser: serve a form to this machine, and print its link."""
    from faintpraise.form.server import serve

    serve(options.port, browser=not options.no_browser)


def _run(options: argparse.Namespace) -> None:
    """Run the study and write its report; without DATA, the synthetic demo."""
    from faintpraise.runs.batch import run

    later = list(STEPS)[list(STEPS).index(options.first) :] if options.first else []
    run(_settings(options), [options.only] if options.only else later)


def _check(options: argparse.Namespace) -> None:
    """Show what is understood of a file. Given only the file, suggest the options."""
    from faintpraise import pipeline
    from faintpraise.reading import summary

    settings = _settings(options)
    if settings.demo:
        raise InputError("Give the file to check: faintpraise check DATA.")
    if options.write_config and Path(options.write_config).exists():
        raise InputError(
            f"'{options.write_config}' exists already. Give --write-config another name."
        )
    guessed = not (settings.text or settings.rating or settings.group)
    if guessed:
        settings = _suggest(settings, sys.stderr if options.json else sys.stdout)
    if options.json:
        sample = pipeline.read_all(settings)
        print(
            json.dumps(plain(summary.describe(sample)), indent=1)
        )  # In ASCII, which any console can take.
        print(f"Read {', '.join(settings.data)}", *sample.notes, sep="\nNote: ", file=sys.stderr)
    elif guessed and not (settings.text and settings.group):
        print(
            "Add whichever of --text and --group is missing, and check again. Groups can be in a --roster."
        )
    else:
        sample = pipeline.read_all(settings)
        print(summary.in_words(sample, sample.settings))
        _check_the_direction(sample)
    if options.write_config:
        target = Path(options.write_config)
        write_text(target, settings.to_toml(target.parent))
        command = command_line(["faintpraise", "run", "--config", options.write_config])
        print(f"Wrote {options.write_config}. Run it with: {command}", file=sys.stderr)


def _check_the_direction(sample: "Sample") -> None:
    """By words alone, so that `check` needs no download."""
    from faintpraise import direction

    try:
        direction.require_higher_is_better(sample, with_encoder=False)
    except InputError as error:
        print(f"This cannot be run yet. {error}")


def _suggest(settings: Settings, stream: Any) -> Settings:
    from faintpraise.reading.suggest import suggest

    settings, columns, further = suggest(settings)
    words = [
        word
        for name in GUESSED
        for value in as_texts(getattr(settings, name))
        for word in (flag(name), value)
    ]
    print(
        f"Columns: {', '.join(columns)}\n\nSuggested options; check them, since they are guesses:",
        file=stream,
    )
    print(f"  {command_line(words)}\nAdd --write-config to save them as study.toml.\n", file=stream)
    if further:
        print(*further, "", sep="\n", file=stream)
    return settings


def _sheets(options: argparse.Namespace) -> None:
    """Write blind sheets on which people guess the rating or, with --measures, code a sample of the comments."""
    from faintpraise import pipeline
    from faintpraise.coding import plan, rating_sheets, sheets
    from faintpraise.reading.comments import LESS_MASKED
    from faintpraise.reading.sample import require_rating
    from faintpraise.reading.summary import require_studiable

    settings = resolved(_settings(options))
    if options.size is not None and not (
        options.measures and options.size >= 2 * plan.FEWEST_CODED
    ):
        raise InputError(
            f"--size goes with --measures, and must be {2 * plan.FEWEST_CODED} or more to correct a gap."
        )
    if not options.measures:
        require_rating(settings, "`faintpraise sheets` without --measures")
    sample, write = pipeline.read(settings), rating_sheets.write_sheets
    settings = sample.settings
    if options.measures:
        require_studiable(sample, settings)
        measures, size = sheets.definitions(settings, options.measures), options.size or sheets.SIZE
        write = partial(sheets.write, measures=measures, size=size)
        print(plan.in_words(sample, len(measures), size))
        if not options.out:
            return print("To write the sheets, add --out DIR.")
    if not options.out:
        raise InputError("Say where to write the sheets, with --out DIR.")
    if (out := Path(options.out)).exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(
            f"'{out}' is not empty, and may hold filled-in sheets. Give --out a new or empty folder."
        )
    count = write(
        sample, pipeline.masked_boxes(sample, settings)["masked"], settings, out, options.annotators
    )
    kind = "synthetic comments" if settings.demo else "comments"
    print(f"Wrote {options.annotators} sheets of {count:,} {kind}, with instructions, to {out}.")
    if not sample.english:
        print(LESS_MASKED)
    print(
        "Masking can miss a name: read the sheets before passing them on. Read them back with --annotations."
    )


def _lab(options: argparse.Namespace) -> None:
    """Open JupyterLab on copies of the notebooks, set to a run or the demo. Other --flags=VALUE go to JupyterLab."""
    from faintpraise.runs import lab

    lab.launch(lab.prepare(options.directory), options.extra)


def _download(options: argparse.Namespace) -> None:
    """Fetch the models ahead of time, for a machine that will be offline."""
    from faintpraise.masking import finders

    names = [hub.ENCODERS.get(name, name) for name in options.model or ["fast"] if name != "ngram"]
    if names:
        names.append(hub.FAST)  # The measures use it with every model but ngram.
    if finders.available() == hub.NAME_FINDER:
        names.append(hub.NAME_FINDER)
    for name in dict.fromkeys(names):
        print(f"{name} is in {hub.locate(name)}")
