"""Kill a server with a store at random moments, and check that no client's news is lost."""

import tempfile
from pathlib import Path

import click

from tests.support.crashes import crash_and_return


@click.command(help=__doc__)
@click.option("--kills", default=200, show_default=True)
def main(kills):
    with tempfile.TemporaryDirectory() as folder:
        compared = crash_and_return(Path(folder), kills)
    print(f"{kills} kills: all {compared} events that clients had been told were still there")


if __name__ == "__main__":
    main()
