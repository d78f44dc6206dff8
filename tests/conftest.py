"""Tests run with one BLAS thread, as the command does."""

from theorycheck.workers import use_one_thread

use_one_thread()
