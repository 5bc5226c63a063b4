# SPDX-License-Identifier: GPL-2.0-only
"""A made-up /sys for the host tests, and their TAP output. "run" starts this."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tap import TAPTestRunner

HERE = Path(__file__).resolve().parent
TOP = HERE.parents[1]
SYS = Path('/sys')
PMUS = SYS / 'bus/event_source/devices'


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text + '\n')


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def metric(name, formula, scale='1', **more):
    return {'MetricName': name, 'MetricExpr': formula, 'ScaleUnit': scale, 'Unit': 'toy', **more}


class Case(unittest.TestCase):
    maxDiff = None

    def shortDescription(self):
        return self.id().split('.test_')[-1].replace('_', ' ')

    def setUp(self):
        assert not (SYS / 'kernel').exists(), 'this is the real /sys'
        for old in ('bus', 'class', 'devices', 'etc', 'fake', 'firmware', 'module'):
            shutil.rmtree(SYS / old, ignore_errors=True)
        PMUS.mkdir(parents=True)
        (SYS / 'fake-perf').write_text('')
        self.dir = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.dir / 'm.json'
        self.types = iter(range(20, 99))

    def event(self, kind, config, count, config1=0, percent=100, largest=99, cpu=-1):
        with open(SYS / 'fake-perf', 'a') as file:
            print(kind, config, config1, count, percent, largest, cpu, file=file)

    @staticmethod
    def fake(**settings):
        """fake-perf.c says what they are. An underscore stands for a dot."""
        for name, value in settings.items():
            write(SYS / 'fake' / name.replace('_', '.'), str(value))

    def pmu(self, name, counts=None, device='platform/toy', files=None, **how):
        """Its events have the codes 1, 2... Returns its type."""
        kind = next(self.types)
        home = SYS / 'devices' / device / name
        files = {'type': str(kind), 'cpumask': '0', 'format/event': 'config:0-7', **(files or {})}
        for code, (event, count) in enumerate((counts or {}).items(), 1):
            files['events/' + event] = f'event={code:#04x}'
            self.event(kind, code, count, **how)
        for path, text in files.items():
            write(home / path, text)
        link(PMUS / name, home)
        return kind

    def define(self, *entries):
        self.file.write_text(json.dumps(entries, indent=1))

    def argv(self, *args):
        return ['uncorestat', '--metrics', self.dir, *args]

    def tool(self, *args, status=0, **how):
        done = subprocess.run(self.argv(*args), capture_output=True, text=True, timeout=120, **how)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def refused(self, message, *args, status=1):
        done = self.tool(*args, status=status)
        self.assertIn(message, done.stderr)
        self.assertEqual(done.stdout, '')

    def sample(self, *args):
        """{PMU: {metric: its object}}"""
        lines = map(json.loads, self.tool('--json', *args, 'true').stdout.splitlines())
        return {line['pmu']: line['metrics'] for line in lines}

    def lines(self, *args):
        """The lines of --json, for a run that does not wait."""
        self.fake(hurry=1)
        return [json.loads(line) for line in self.tool('--json', *args).stdout.splitlines()]

    def allocations(self, *args):
        """How many are left at the end of a run that does not wait, by ASan's count."""
        self.fake(hurry=1)
        report = self.tool(*args, env=os.environ | {'ASAN_OPTIONS': 'detect_leaks=0:atexit=1'})
        calls = dict(re.findall(r'M (malloced|freed) .*by (\d+) calls', report.stderr))
        return int(calls['malloced']) - int(calls['freed'])

    def values(self, *args, pmu='total'):
        return {name: cell['value'] for name, cell in self.sample(*args)[pmu].items()}


if __name__ == '__main__':
    # The tool leaves its tables to exit(). A sanitizer's report must not look like a refusal.
    os.environ.update(ASAN_OPTIONS='detect_leaks=0:exitcode=99', UBSAN_OPTIONS='exitcode=99')
    loader, names = unittest.defaultTestLoader, sys.argv[1:]
    runner = TAPTestRunner()
    runner.set_stream(True)
    runner.set_header(False)
    result = runner.run(loader.loadTestsFromNames(names) if names else loader.discover(HERE))
    sys.exit(not (result.testsRun and result.wasSuccessful()))
