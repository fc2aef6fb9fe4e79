import networkx as nx
import pytest

import whichway


@pytest.mark.parametrize(
    ("known", "expected"),
    [
        ({"tiers": [["z"], ["y"], ["x"]]}, {"z>y", "y>x"}),
        ({"tiers": ["z", ..., "x"]}, {"z>y", "y>x"}),
        ({"tiers": [["x"]]}, {"x>y", "y>z"}),
        ({"tiers": [..., ["x"]]}, {"y>x", "y-z"}),
        ({"require": [iter("xy")]}, {"x>y", "y>z"}),
        ({"forbid": [("y", "z")]}, {"z>y", "y>x"}),
        ({"skeleton": nx.DiGraph([("x", "y"), ("y", "z"), ("z", "y")])}, {"x>y", "y>z"}),
    ],
)
def test_knowledge_directs_a_chain_as_far_as_it_reaches(chain, edges, known, expected):
    assert edges(whichway.graph(chain, **known)) == expected


def test_knowledge_overrules_the_data(diamond, edges):
    found = edges(whichway.graph(diamond, require=[("d", "a")], forbid=[("a", "c"), ("c", "a")]))
    assert "d>a" in found and not {"a>c", "c>a", "a-c"} & found


@pytest.mark.parametrize(
    ("known", "message"),
    [
        ({"require": [("a", "b")], "forbid": [("a", "b")]}, "'a' -> 'b' is both required and forb"),
        (
            {"require": [("a", "b"), ("b", "c"), ("c", "a")]},
            "'a' -> 'b' is required, 'b' -> 'c' is required, but 'c' -> 'a' is required",
        ),
        (
            {"tiers": [["a"], ["d"]], "require": [("d", "b"), ("b", "a")]},
            "tiers put 'a' before 'd', 'd' -> 'b' is required, but 'b' -> 'a' is required",
        ),
        ({"tiers": ["a", ...], "require": [("b", "a")]}, "tiers put 'a' before 'b'"),
        ({"tiers": [["a"], ["a", "b"]]}, "'a' is in both tier 1 and tier 2"),
        ({"skeleton": nx.DiGraph([("b", "a")]), "tiers": ["a", "b"]}, "skeleton has 'b' -> 'a'"),
        ({"skeleton": nx.Graph([("a", "b")]), "forbid": [("a", "b"), ("b", "a")]}, "is forbidden"),
        ({"skeleton": nx.Graph([("a", "b")]), "require": [("a", "c")]}, "the skeleton lacks it"),
        ({"require": [("a", "a")]}, "needs two columns"),
        ({"require": [("a", "k")]}, "'k' cannot be used: it is constant"),
        ({"require": ("a", "b")}, "must list pairs"),
        ({"forbid": [("a", "B")]}, "did you mean 'b'"),
        ({"tiers": {"a": 2, "b": 1}}, "tiers must be lists"),
        ({"tiers": [..., "a", ...]}, "only one tier"),
        ({"skeleton": [("a", "b")]}, "must be a networkx graph"),
        ({"skeleton": nx.path_graph(3)}, "3 numbered nodes"),
    ],
)
def test_bad_knowledge_is_an_error_that_names_it(diamond, known, message):
    with pytest.raises(whichway.InputError, match=message):
        whichway.graph(diamond.assign(k=1), **known)


def test_a_skeleton_keeps_its_edges_and_gets_directions(diamond, edges):
    found = whichway.graph(diamond, skeleton=nx.Graph([("b", "a"), ("c", "a"), ("d", "c")]))
    assert edges(found) == {"a>b", "a>c", "c>d"}


def test_our_own_open_edges_stay_open_in_a_skeleton(chain, edges):
    skeleton = whichway.graph(chain).to_networkx()
    assert edges(whichway.graph(chain, skeleton=skeleton)) == {"x-y", "y-z"}


@pytest.mark.parametrize("named", [False, True])
def test_the_open_edges_of_pc_are_directed(chain, edges, named):
    pc = pytest.importorskip("causallearn.search.ConstraintBased.PC").pc
    frame = chain.assign(z=chain["z"] + chain["y"] ** 2 / 3)
    result = pc(frame.to_numpy(), show_progress=False, node_names=[*frame] if named else None)
    assert len(result.find_undirected()) == 4
    assert edges(whichway.graph(frame, skeleton=result)) == {"x-y", "y>z"}


def test_an_arrow_of_pc_gives_way_to_the_tiers(chain, edges):
    pc = pytest.importorskip("causallearn.search.ConstraintBased.PC").pc
    frame = chain.assign(z=chain["y"] - chain["x"], y=chain["z"])  # x -> y <- z
    result = pc(frame.to_numpy(), show_progress=False)
    assert edges(whichway.graph(frame, skeleton=result)) == {"x>y", "z>y"}
    found = whichway.graph(frame, skeleton=result, tiers=["y", "x"])
    assert edges(found) == {"y>x", "z>y"} and "went against yours: 'x' -> 'y'" in str(found.notes)
