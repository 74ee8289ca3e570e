"""The harness: claims, evidence, conformance checks, experiments, reports and the command."""
