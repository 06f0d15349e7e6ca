"""The command line: thin commands over the API. Each imports what it needs only when it runs."""

import os
import sys
import warnings
from typing import Annotated, Any

import typer

from deixis import __version__
from deixis.cli import classify, dataset, models, reason
from deixis.cli.console import display, say
from deixis.errors import DeixisError, InconsistentOntologyError
from deixis.system import memory, progress

BAD_INPUT, INCONSISTENT, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command()(reason.reason)
app.command()(classify.classify)
app.add_typer(dataset.app, name="dataset")
for command in (models.train, models.learn, models.evaluate, models.certify, models.rules, models.reproduce):
    app.command()(command)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"deixis {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """Reason over RDF and OWL with certified pointer networks, and train your own."""


def _warn(message: Any, *_: Any, **__: Any) -> None:
    say(f"warning: {message}")


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit status."""
    command = typer.main.get_command(app)
    try:
        with progress.listening(display), warnings.catch_warnings():
            warnings.showwarning = _warn
            try:
                with command.make_context("deixis", list(arguments)) as context:
                    command.invoke(context)
            finally:
                display.close()
                sys.stdout.flush()
    except typer.Exit as stop:
        return stop.exit_code
    except DeixisError as error:
        say(f"error: {error}")
        return INCONSISTENT if isinstance(error, InconsistentOntologyError) else BAD_INPUT
    except KeyboardInterrupt:
        say("interrupted")
        return INTERRUPTED
    except MemoryError:
        say(f"error: out of memory. {memory.ADVICE}")
        return BAD_INPUT
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        return PIPE_CLOSED
    except OSError as error:
        say(f"error: {error.filename or 'cannot write the output'}: {error.strerror or error}")
        return BAD_INPUT
    except Exception as error:
        if not hasattr(error, "show"):  # typer's usage errors have no public class
            raise
        error.show()
        return BAD_INPUT
    return 0


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    status = run(sys.argv[1:])
    # What is still buffered could not be written; Python would try again at exit, and complain.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
