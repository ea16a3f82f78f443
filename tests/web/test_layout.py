import grimp


def test_the_front_end_uses_at_most_15_modules_of_the_engine():
    graph = grimp.build_graph("pages", "rejection_lab", "sampler", cache_dir=None)
    engine = graph.find_descendants("sampler") | {"sampler"}
    used = set().union(*map(graph.find_modules_directly_imported_by, graph.modules - engine))
    assert len(used & engine) <= 15, sorted(used & engine)
