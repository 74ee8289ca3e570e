"""The whole catalogue takes minutes, so it has a command of its own. These keep it in working order."""

import runpy
import subprocess
import sys
from pathlib import Path

from lpsbm.verify.claims.loading import shipped

SCRIPT = str(Path(__file__).with_name("plant.py"))


def test_every_fault_can_still_be_planted():
    plant, claims = runpy.run_path(SCRIPT), shipped()
    for fault in plant["FAULTS"]:
        assert plant["mutated"](fault.file, fault.right, fault.wrong)
        assert fault.suspect in claims
    assert len({fault.name for fault in plant["FAULTS"]}) == len(plant["FAULTS"]) >= 25


def test_a_planted_fault_turns_a_green_claim_red():
    run = subprocess.run([sys.executable, SCRIPT, "tau-loses-a-half"], capture_output=True, text=True)
    assert (run.returncode, run.stdout.split()[:3]) == (0, ["tau-loses-a-half", "red", "tau-tanh:"])
