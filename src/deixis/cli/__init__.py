"""The command line: thin commands over the API. Each imports what it needs only when it runs."""

import gc
import io
import os
import sys
import warnings
from typing import Any

import click

from deixis import __version__
from deixis.cli import classify, dataset, models, reason, reproduce
from deixis.cli.console import display, say
from deixis.errors import DeixisError, InconsistentOntologyError
from deixis.system import memory, progress

BAD_INPUT, INCONSISTENT, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141


@click.group(
    commands=[
        *(reason.reason, classify.classify, dataset.dataset),
        *(models.train, models.learn, models.evaluate, models.certify, models.rules, reproduce.reproduce),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120, "show_default": True},
)
@click.version_option(__version__, message="deixis %(version)s")
def app() -> None:
    """Reason over RDF and OWL with certified pointer networks, and train your own."""


def _warn(message: Any, category: type[Warning], *_: Any, **__: Any) -> None:
    if not issubclass(category, DeprecationWarning):  # one library's advice to another is no use to the user
        say(f"warning: {message}")


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit status."""
    display.begin()
    try:
        with progress.listening(display), warnings.catch_warnings():
            warnings.showwarning = _warn
            try:
                with app.make_context("deixis", list(arguments)) as context:
                    app.invoke(context)
            finally:
                display.close()
                sys.stdout.flush()
    except click.exceptions.Exit as stop:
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
    except click.ClickException as error:
        error.show(message := io.StringIO())
        say(message.getvalue().rstrip())
        return BAD_INPUT
    return 0


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    gc.set_threshold(100_000)  # the default rescans every module while the libraries are being imported
    if sys.argv[1:2] == ["classify"]:
        gc.disable()  # nearly all that it makes lives to the end
    is_plain = sys.argv[1:2] in (["reason"], ["classify"]) and "--cluster" not in " ".join(sys.argv)
    if is_plain:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start threads that only spin
    memory.spare_address_space()
    status = run(sys.argv[1:])
    if is_plain:
        os._exit(
            status
        )  # all is written and flushed; taking millions of objects apart would only keep the user waiting
    # What is still buffered could not be written; Python would try again at exit, and complain.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
