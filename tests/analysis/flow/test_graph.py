"""Work grows no faster than the graph. It is counted, not timed."""

from wavesmith.analysis.flow.graph import Graph


def test_a_deep_nest_of_loops_takes_few_sweeps():
    depth = 300
    # Header n goes to the next one in, or leaves for the end of the loop around it, which is depth + n.
    successors = [[n + 1, depth + n] for n in range(depth - 1)] + [[depth - 1, 2 * depth - 1]]
    successors += [[n - 1] if n else [] for n in range(depth)]
    runs = []

    def run(block, state):
        runs.append(block)
        return state or block == depth - 1

    states = Graph([[]] * (2 * depth), successors).solve(False, run, max)
    assert all(states.values())
    assert len(runs) < 20 * depth


def test_searches_that_share_answers_do_not_go_the_whole_way_again():
    length = 300
    graph = Graph([["instruction"]] * length, [[n + 1] for n in range(length - 1)] + [[]])
    visited, answers = [], {}

    def step(progress, _, place):
        visited.append(place)
        return place == (0, 0) or progress

    assert {graph.search_back((block, 0), 1, step, answers) for block in range(1, length)} == {(0, 0)}
    assert len(visited) < 3 * length
