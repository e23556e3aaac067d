"""The faintpraise command. Exit status: 0 done, 2 the input or options are at fault, 1 anything else."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

from faintpraise import __version__
from faintpraise.errors import InputError, RunError, command_line, did_you_mean
from faintpraise.plumbing import hub
from faintpraise.plumbing.atomic import plain, write_text
from faintpraise.plumbing.kernel import safe_message
from faintpraise.runs import steps
from faintpraise.settings import Settings, load

_SEVERAL_AT_ONCE = ("levels", "missing", "annotations", "keep", "mask", "theme_columns", "ignore")
_FLAGS = {"--" + option.name.replace("_", "-"): option for option in fields(Settings) if option.name != "data"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # jsonschema does without this optional checker, which no notebook needs and which takes a second to import.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        options, extra = _parser().parse_known_args(sys.argv[1:] if arguments is None else arguments)
        if extra and options.command is not _lab:
            flag = next((one.partition("=")[0] for one in extra if one.startswith("--")), None)
            if flag:
                raise InputError(f"There is no option {flag}.{did_you_mean(flag, _FLAGS)}")
            raise InputError(
                "There is a value without an option. Put quotes around a value that holds spaces. For several "
                "values, repeat the option, as in --group gender --group race."
            )
        options.extra = extra
        return options.command(options) or 0
    except InputError as error:
        print(f"faintpraise: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("faintpraise: Interrupted. The same command resumes the run.", file=sys.stderr)
    except RunError as error:
        print(f"faintpraise: {error}", file=sys.stderr)
    except Exception as error:
        print(f"faintpraise: {safe_message(error)}. Finished steps are kept for the next run.", file=sys.stderr)
    return 1


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="faintpraise", description="Are some groups written about differently for the same performance?"
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(action: Any, *, study: bool = True) -> argparse.ArgumentParser:
        summary = action.__doc__
        one = commands.add_parser(action.__name__.strip("_"), help=summary, description=summary, allow_abbrev=False)
        one.set_defaults(command=action)
        if study:
            _add_settings(one)
        return one

    start = command(_start, study=False)
    start.add_argument("--no-browser", action="store_true", help="only print the link")
    start.add_argument("--port", type=int, choices=range(1, 2**16), default=8866, metavar="N", help="default 8866")
    which = command(_run).add_mutually_exclusive_group()
    which.add_argument(
        "--from", dest="first", type=steps.number, choices=steps.STEPS, metavar="STEP", help="start at a step, 1 to 6"
    )
    which.add_argument("--only", type=steps.number, choices=steps.STEPS, metavar="STEP", help="run one step")
    check = command(_check)
    check.add_argument("--json", action="store_true", help="print the data object of results.json")
    check.add_argument("--write-config", nargs="?", const="study.toml", metavar="FILE", help="save the options as TOML")
    sheets = command(_sheets)
    sheets.add_argument("--annotators", type=int, choices=range(1, 21), default=3, metavar="N", help="default 3")
    sheets.add_argument("--measures", action="extend", nargs="+", metavar="NAME", help="code these, and not the rating")
    sheets.add_argument("--size", type=int, metavar="N", help="how many comments to code (default 300)")
    command(_lab, study=False).add_argument("directory", nargs="?", type=Path, metavar="DIR", help="a run folder")
    command(_download, study=False).add_argument(
        "--model", action="append", metavar="M", help="fast (default), paper, or a hub name"
    )
    return parser


def _add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="*", metavar="DATA", help=fields(Settings)[0].metadata["help"])
    parser.add_argument("--config", type=Path, metavar="FILE", help="options as TOML; flags take precedence")
    for flag, option in _FLAGS.items():
        about = option.metadata
        how: dict[str, Any] = {"type": about["kind"], "metavar": about["metavar"]}
        if about["kind"] is bool:
            how = {"action": argparse.BooleanOptionalAction}
        elif option.name in _SEVERAL_AT_ONCE:
            how |= {"action": "extend", "nargs": "+"}
        elif about["many"]:
            how |= {"action": "append"}
        parser.add_argument(flag, help=about["help"], **how)


def _settings(options: argparse.Namespace) -> Settings:
    given = {one.name: value for one in fields(Settings) if (value := getattr(options, one.name)) not in (None, [])}
    return (load(options.config) if options.config else Settings()).changed(given)


def _start(options: argparse.Namespace) -> None:
    """Run a study from the browser: serve a form to this machine, and print its link."""
    from faintpraise.form.server import serve

    serve(options.port, browser=not options.no_browser)


def _run(options: argparse.Namespace) -> None:
    """Run the study and write its report; without DATA, the synthetic demo."""
    settings = _settings(options)
    from faintpraise.runs.runner import run

    later = list(steps.STEPS)[list(steps.STEPS).index(options.first) :] if options.first else []
    run(settings, [options.only] if options.only else later)


def _check(options: argparse.Namespace) -> None:
    """Show what is understood of a file. Given only the file, suggest the options."""
    from faintpraise.reading import summary
    from faintpraise.runs import prepare

    settings = _settings(options)
    if settings.demo:
        raise InputError("Give the file to check: faintpraise check DATA.")
    if options.write_config and Path(options.write_config).exists():
        raise InputError(f"'{options.write_config}' exists already. Give --write-config another name.")
    guessed = not (settings.text or settings.rating or settings.group)
    if guessed:
        settings = _suggest(settings, sys.stderr if options.json else sys.stdout)
    if guessed and not ((settings.text and settings.group) or options.json):
        print("Add whichever of --text and --group is missing, and check again. Groups can be in a --roster.")
    else:
        sample = prepare.read_all(settings)
        if options.json:
            print(json.dumps(plain(summary.describe(sample)), indent=1))  # In ASCII, which any console can take.
            notes = [f"Note: {note}" for note in sample.notes]
            print(f"Read {', '.join(settings.files)}", *notes, sep="\n", file=sys.stderr)
        else:
            print(summary.in_words(sample, settings))
    if options.write_config:
        target = Path(options.write_config)
        write_text(target, settings.to_toml(target.parent))
        command = command_line(["faintpraise", "run", "--config", options.write_config])
        print(f"Wrote {options.write_config}. Run it with: {command}", file=sys.stderr)


def _suggest(settings: Settings, stream: Any) -> Settings:
    from faintpraise.reading.suggest import suggest

    settings, columns, further = suggest(settings)
    words = []
    for flag in ("--text", "--rating", "--group", "--subject", "--assessor", "--assessor-group", "--names"):
        value = getattr(settings, _FLAGS[flag].name) or ()
        words += [part for one in ([value] if isinstance(value, str) else value) for part in (flag, one)]
    print(f"Columns: {', '.join(columns)}\n\nSuggested options; check them, since they are guesses:", file=stream)
    print(f"  {command_line(words)}\nAdd --write-config to save them as study.toml.\n", file=stream)
    if further:
        print(*further, "", sep="\n", file=stream)
    return settings


def _sheets(options: argparse.Namespace) -> None:
    """Write blind sheets on which people guess the rating or, with --measures, code a sample of the comments."""
    from faintpraise import annotations
    from faintpraise.coding import plan, sheets
    from faintpraise.reading.sample import require_rating
    from faintpraise.reading.summary import require_studiable
    from faintpraise.runs import prepare

    settings = steps.resolved(_settings(options))
    if options.size is not None and not (options.measures and options.size >= 2 * plan.FEWEST_CODED):
        raise InputError(f"--size goes with --measures, and must be {2 * plan.FEWEST_CODED} or more to correct a gap.")
    if not options.measures:
        require_rating(settings, "`faintpraise sheets` without --measures")
    sample = prepare.read(settings)
    if options.measures:
        require_studiable(sample, settings)
        measures, size = sheets.definitions(settings, options.measures), options.size or sheets.SIZE
        print(plan.in_words(sample, len(measures), size))
        if not options.out:
            return print("To write the sheets, add --out DIR.")
    if not options.out:
        raise InputError("Say where to write the sheets, with --out DIR.")
    annotations.check_sheet_folder(out := Path(options.out))
    masked = prepare.masked_comments(sample, settings)
    if options.measures:
        count = sheets.write(sample, masked, settings, out, options.annotators, measures, size)
    else:
        count = annotations.write_sheets(sample, masked, settings, out, options.annotators)
    kind = "synthetic comments" if settings.demo else "comments"
    print(f"Wrote {options.annotators} sheets of {count:,} {kind}, with instructions, to {out}.")
    print("Masking can miss a name: read the sheets before passing them on. Read them back with --annotations.")


def _lab(options: argparse.Namespace) -> int:
    """Open JupyterLab on copies of the notebooks, set to a run or the demo. Other --flags=VALUE go to JupyterLab."""
    from faintpraise.runs import lab

    return lab.launch(lab.prepare(options.directory), options.extra)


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
