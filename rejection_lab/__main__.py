"""`python -m rejection_lab` is the `rejection-lab` command."""

from rejection_lab.hosts.cli import main

main()
