"""A pytest plugin that gives nbval one kernel, cleared between notebooks as a run's is."""

from nbval import plugin

from faintpraise.runs.batch_kernel import COLLECT_SELDOM, FORGET


class SharedKernel(plugin.RunningKernel):
    started = None

    def __init__(self, *arguments, **options):
        if SharedKernel.started:
            self.km, self.kc = SharedKernel.started
        else:
            super().__init__(*arguments, **options)
            SharedKernel.started = self.km, self.kc
            self.silently(COLLECT_SELDOM)

    def stop(self):
        self.silently(FORGET)

    def silently(self, code):
        assert (
            self.kc.execute_interactive(code, silent=True, timeout=60)["content"]["status"] == "ok"
        )


def pytest_configure():
    plugin.RunningKernel = SharedKernel


def pytest_unconfigure():
    if SharedKernel.started:
        manager, client = SharedKernel.started
        client.stop_channels()
        manager.shutdown_kernel(now=True)
