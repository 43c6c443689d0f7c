from browserlab.cli.main import app

app(prog_name="browserlab")
