"""What each analysis says and draws. Its numbers come from `analysis/`, in the module of its name.

Each class here adds to `gaps.finding.Finding`, which serves an analysis with nothing more to say.
`judged` holds them all for one study, and `report/` lays them out.
"""
