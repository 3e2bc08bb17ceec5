from spamward.cli.main import run

run()
