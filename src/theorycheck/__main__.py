"""`python -m theorycheck` is the command `theorycheck`."""

from theorycheck.cli import command

if __name__ == "__main__":
    command()
