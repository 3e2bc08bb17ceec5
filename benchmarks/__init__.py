"""Commands that measure spamward. Run each from the repository root: python -m benchmarks.NAME"""
