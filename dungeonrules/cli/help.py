import click


@click.command("help")
@click.argument("name", metavar="[COMMAND]", required=False)
@click.pass_context
def command(ctx: click.Context, name: str | None) -> None:
    """List the commands, or show how to use one."""
    root = ctx.find_root()
    root.command.main([name, "--help"] if name else ["--help"], prog_name=root.info_name)
