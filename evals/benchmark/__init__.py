"""What things cost on this machine: python -m dkfnd.evals.benchmark --help"""
