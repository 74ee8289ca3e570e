"""Edge lists and label files as people save them."""

import gzip
from fractions import Fraction
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lpsbm.solvers import InputError, read_labels
from lpsbm.solvers.files import cells

WEIGHTED = {("Ann", "Zoë"): Fraction(3, 2), ("Bob", "Zoë"): 2, ("Bob", "Cy"): Fraction(1, 4)}
PATH = {("1", "2"): 1, ("2", "3"): 1, ("3", "4"): 1}
BODY = "Ann,Zoë,1.5\nZoë,Bob,2\nBob,Cy,0.25\n"
CHAIN = "".join(f"{i} {i + 1}\n" for i in range(30))
WORDS = "ann,bob\nbob,cy\ncy,dee\ndee,eve\neve,ann\n"


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        BODY.rstrip(),
        "\ufeff" + BODY,
        BODY.replace("\n", "\r\n"),
        BODY.replace("\n", "\r"),
        BODY.replace("\n", "\n\n , ,\n"),
        BODY.replace("\n", ",,\n"),
        BODY.replace(",", " , "),
        BODY.replace(",", "\t"),
        BODY.replace(",", "|"),
        BODY.replace(",", "   "),
        BODY.replace(",", "\xa0"),
        BODY.replace(",", ";").replace(".", ","),
        BODY.replace(",", "\t").replace(".", ","),
        BODY.replace(",", " ").replace(".", ","),
        BODY.replace("ë", "e\u0308", 1),
        BODY.replace("1.5", "3/2").replace("0.25", "2.5e-1"),
        BODY + "Zoë,Ann,1.50\nCy,Cy,9\n",
        "```csv\n" + BODY + "```\n",
        "source,target,weight\n" + BODY,
        '"Source","Target","Weight"\n' + BODY,
        "Von,Nach,Gewicht\n" + BODY,
        "gene_a,gene_b,score\n" + BODY,
        "Friends, 2024\n\nfrom,to,value\n" + BODY,
        "Exported by,me\nRows,3\n,,\nfrom,to,value\n" + BODY,
        "Who knows whom\n" + BODY,
        "sep=,\n" + BODY,
        "from,to,w\nAnn,Zoë,1.5\nfrom,to,w\nZoë,Bob,2\nBob,Cy,0.25\n",
        "Weight,Target,Source\n1.5,Ann,Zoë\n2,Zoë,Bob\n0.25,Bob,Cy\n",
        "Source,Target,Type,Id,Label,Weight\nAnn,Zoë,Directed,0,,1.5\nZoë,Bob,Directed,1,,2\nBob,Cy,Directed,2,,.25\n",
        ",a,b,weight\n0,Ann,Zoë,1.5\n1,Zoë,Bob,2\n2,Bob,Cy,0.25\n",
        ",from,to,weight\n,Ann,Zoë,1.5\n,Zoë,Bob,2\n,Bob,Cy,0.25\n",
        '"from" "to" "weight"\n"1" "Ann" "Zoë" 1.5\n"2" "Zoë" "Bob" 2\n"3" "Bob" "Cy" 0.25\n',
        "Ann Zoë {'weight': 1.5}\nZoë Bob {'weight': np.float64(2.0), 'c': 'x'}\nBob Cy {'weight': 0.25}\n",
        '"Von" "Nach" "Wert"\n"2" "Ann" "Zoë" 1.5\n"7" "Zoë" "Bob" 2\n"8" "Bob" "Cy" 0.25\n',
        "Unnamed: 0,Von,Nach,Wert\n0,Ann,Zoë,1.5\n1,Zoë,Bob,2\n2,Bob,Cy,0.25\n",
        ",Unnamed: 0,Von,Nach,Wert\n0,0,Ann,Zoë,1.5\n1,1,Zoë,Bob,2\n2,2,Bob,Cy,0.25\n",
        "0,1,2\n" + BODY,
        "| from | to | w |\n|:---|---|---:|\n| Ann | Zoë | 1.5 |\n| Zoë | Bob | 2 |\n| Bob | Cy | 0.25 |\n",
        "% sym weighted\n% 3 4 4\nAnn Zoë 1.5 1001\nZoë Bob 2\nBob Cy .25 1003\n",
    ],
)
def test_a_weighted_list_reads_the_same_however_it_is_saved(load, edges, text):
    found = load(text)
    assert edges(found) == WEIGHTED
    assert len(found.nodes) == 4


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n2 3\n3 4\n",
        "  1   2\n 2\t3  \n3 4 # the last\n",
        "1\t2\n2 3\n3\t4 # the last\n",
        "# Directed graph\n# Nodes: 4 Edges: 3\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n#9\t9\n3\t4\n",
        "1,2\n2,3 # the middle\n3,4\n",
        "u v\n1 2\n2 3\n3 4\n",
        "node_1,node_2\n1,2\n2,3\n3,4\n",
        "Zachary karate club 1977\n1 2\n2 3\n3 4\n",
        "Network 1 of 3\n\nsource target\n1 2\n2 3\n3 4\n",
        "Network 1\nsource target\n1 2\n2 3\n3 4\n",
        "A title; with, marks\nsource target\n1 2\n2 3\n3 4\n",
        "Links from sender to receiver\n1 2\n2 3\n3 4\n",
        ",0,1\n0,1,2\n1,2,3\n2,3,4\n",
        "from,to,time\n1,2,2001\n2,3,2002\n3,4,2003\n",
        "| from | to |\n| --- | --- |\n| 1 | 2 |\n| 2 | 3 |\n| 3 | 4 |\n",
        "#save.py\n# GMT Mon Jan  4 17:17:32 2027\n# \n2 1 3\n1\n3 4\n4\n",
        "1 2 {}\n2 3 {}\n3 4 {}\n",
    ],
)
def test_a_numbered_list_reads_the_same_however_it_is_saved(load, edges, text):
    found = load(text)
    assert edges(found) == PATH
    assert found.nodes == ["1", "2", "3", "4"]


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("007 7\n7 NA\n", "007,7,NA"),
        ("NA 7\n7 007\n", "NA,7,007"),
        ("source,target\nNA,null\n1,1.0\n", "NA,null,1,1.0"),
        ("node1 node2\nnode3 node4\n", "node1,node2,node3,node4"),
        ("a b\nc d\ne f\ng h\n", "a,b,c,d,e,f,g,h"),
        ("ann bob\n", "ann,bob"),
        ("source,target\nsource1,target1\n", "source1,target1"),
        ("Bob Ray\tRoom # 5\n", "Bob Ray,Room # 5"),
        ('"#python" "C#"\n', "#python,C#"),
        ("O'Neil,Mary Ann\n", "O'Neil,Mary Ann"),
        ("10 9\n9 100\n", "9,10,100"),
    ],
)
def test_names_stay_as_typed(load, text, nodes):
    assert load(text).nodes == nodes.split(",")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("source,target\n", "no edges"),
        ("1 2\n3\n", "line 2: an edge needs two nodes"),
        ("a b 1\nb c\n", "line 2: it has no weight"),
        ("from,to,weight\nann,bob,n/a\nc,d,1\n", "line 2: weight.*n/a"),
        ("a b 1\nb c inf\n", "line 2: weight"),
        ("a b 1\nb c 2\nb a 3\n", r"lines 1 and 3: the pair \('a', 'b'\).*--repeats"),
        ("a\tb\t1,200\nb\tc\t3\n", "line 1: .*thousands"),
        ("a;b;0,5\nb;c;1.200\n", "line 1: .*thousands"),
        ("from,to,weight\na,b,1,5\nb,c,2,5\n", "line 2: it has more cells than the header"),
        ("from,to,weight,weight\na,b,1,5\n", "same name"),
        ("1 2 3 4\n2 1\n3 1\n4 1\n", "line 1: it has more cells"),
        ("source,weight\na,1\n", "a weight where a node should be"),
        ("source,weight\n2,1\n", "a weight where a node should be"),
        ('a,"b\nc,d\ne,f\n', "line 1: .*quote left open"),
        ("#python,#rust\nc,go\n", "line 1: .*could be a comment"),
        ("1,2\n#N/A,3\n", "line 2: .*could be a comment"),
        ("u,v\n" + WORDS, "line 1 .*--header"),
        ("Von,Nach\nAnn,Bob\nCy,Dee\n", "line 1 .*--header"),
        ("u v\nv w\nw u\n", "line 1 .*--header"),
        ("x,y\na,b\nb,c\n", "line 1 .*--header"),
        ("a,b,n\na,c,1\nb,c,2\n", "line 1 .*--header"),
        ("0,1\n1,2\n1,3\n", "line 1 .*--header"),
        ("0,1,2\n0,3,5\n1,3,7\n3,4,1\n", "line 1 .*--header"),
        ("source,target,1\na,b,1\n", "line 1 .*--header"),
        ("0,5,6,12\n1,7,6,3\n2,8,9,4\n", "columns 2 and 3"),
        ("0,Ann,Bob\n1,Bob,Cy\n", "columns 2 and 3"),
        ("0 1 2 3\n1 2 3 4\n", "could be an edge_index"),
        ("2,1,1\n1,0,1\n1,1,2\n", "for an adjacency matrix"),
        ("2,2,1\n3,4,1\n1,5,2\n", "for an adjacency matrix"),
        ("x y 2.5\n1 2 3\n", "line 1 .*--header"),
        ("Von,Nach\n" + WORDS, "line 1 .*--header"),
        ("Employee,Manager\nAnn,Bob\nBob,Cy\nCy,Dee\n", "line 1 .*--header"),
        ("ann bob\ncy dee 1\ndee eve 2\n", "line 1 .*--header"),
        ("source target\ntarget sink\n", "line 1 .*--header"),
        ("31\n" + CHAIN, "line 1 .*--header"),
        ("Wave 1\n" + CHAIN, "line 1 .*--header"),
        ("40 31\n" + CHAIN + "0 5\n", "line 1 counts the nodes and edges"),
        ("0 1 1\n1 0 0\n1 0 0\n", "adjacency matrix"),
        ('{"nodes": [], "links": []}', "looks like JSON"),
        ("a b\n".encode("utf-16-le"), "line 1: this is not plain text"),
        ("[1, 2],\n[2, 3],\n", "punctuation"),
        ("1: 2\n2: 3\n", "line 1: '1:' has punctuation"),
        ("(a, b)\n(b, c)\n", "punctuation"),
        ("1 -> 2\n2 -> 3\n", "'->' may stand between two nodes"),
        ("1,2.0\n2,3.0\n", "ends in .0"),
        (CHAIN + "Total 30\n", "line 31: 'Total' is a word below numbers"),
        ("9 4\n1 2 1\n2 3 1\n", "declares 4 edges, but the file has 2"),
        (",a,b,c\na,0,NA,1\nb,1,0,0\nc,1,0,0\n", "line 2: expected a number, or 0 for no edge"),
        (",a,b,c,d\na,0,1,1,2\nb,1,0,0,3\nc,1,0,0,4\n", "adjacency matrix, but .* differ in 'd'"),
        (",a,b,c,club\na,0,1,1,x\nb,1,0,0,y\nc,1,0,0,x\n", "adjacency matrix, but .* differ in 'club'"),
        (",a,b,c\na,#REF!,1,1\nb,1,0,0\nc,1,0,0\n", "line 2: expected a number.*#REF!"),
        ("\t1\n1\t2\n2\t3\n", "line 1: an edge needs two nodes"),
    ],
)
def test_a_doubt_names_its_cause_and_line(load, text, message):
    with pytest.raises(InputError, match=f"graph.txt: .*{message}"):
        load(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",x,y,z\nAnn,1,0,ca. 2\nBob,0,1,1\nCy,1,1,0\n", "line 2: expected a number"),
        (",x,y\nAnn,1,0\nBob,1,1\nTotal,2,1\n", "'Total' may hold sums"),
        (",x,y,All\nAnn,1,0,1\nBob,1,1,2\n", "'All' may hold sums"),
    ],
)
def test_a_two_mode_table_loses_and_gains_no_row(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text, format="twomode")


def test_an_adjacency_list_from_a_spreadsheet(load):
    found = load("sep=,\nAnn,Bob,Cy\nBob,CY,\n", format="adjlist")
    assert found.nodes == ["Ann", "Bob", "Cy", "CY"]
    assert "'Cy' and 'CY'" in found.notes[0]


@pytest.mark.parametrize("top", ["Von,Nach\n", "Freunde\nVon,Nach\n"])
def test_the_header_option_settles_the_doubt(load, top):
    assert len(load(top + "x1,y1\n" + WORDS, header=True).nodes) == 7
    assert "Von" in load("Von,Nach\n" + WORDS, header=False).nodes


def test_the_header_option_skips_neither_too_much_nor_too_little(load):
    assert len(load("|Von|Nach|\n|---|---|\n|Ann|Bob|\n|Cy|Dee|\n", header=True).nodes) == 4
    with pytest.raises(InputError, match="line 3 could be an edge, or a header below a title"):
        load("Welle,2\n\nVon,Nach\n" + WORDS, header=True)


@pytest.mark.parametrize("text", ["0,1\n1,2\n2,3\n", "0,1\n0,2\n3,1\n"])
def test_a_first_edge_that_could_be_the_header_of_pandas_is_noted(load, text):
    found = load(text)
    assert len(found.graph.ends) == 3
    assert found.notes[0].startswith("line 1 was read as an edge")


@pytest.mark.parametrize(("how", "weight"), [("sum", 10), ("min", 2), ("max", 5), ("first", 3)])
def test_repeats_merge_as_asked(load, edges, how, weight):
    assert edges(load("a b 3\nb a 5\na b 2\n", repeats=how)) == {("a", "b"): weight}


def test_what_was_changed_or_skipped_is_told(load):
    found = load("Title\nfrom,to,year\n7,007,1\n007,7,2\nx,x,3\n").fields()
    assert (found["repeats"], found["loops"], found["isolated"], found["weighted"]) == (1, 1, 1, False)
    for note, part in zip(found["notes"], ["title", "header", "'7' and '007'", "'year'"], strict=True):
        assert part in note


def test_columns_are_chosen_by_name_or_number(load, edges):
    assert edges(load("a b 1 7\n", weight="4")) == {("a", "b"): 7}
    assert edges(load("a b x\n", weight=None)) == {("a", "b"): 1}
    assert load("from,to,Sign\na,b,-\nb,c,+\n", edge_labels="sign").edge_labels == ["-", "+"]
    with pytest.raises(InputError, match=r"no edge attribute or column 'cost'.*'3'"):
        load("a b 1\n", weight="cost")


def test_a_compressed_file_is_read(load, edges):
    assert edges(load(gzip.compress(BODY.encode()), "graph.csv.gz")) == WEIGHTED


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from([*"ab7é, \n\t", "12345678", '"', '"a"', "€€€"]), max_size=40).map("".join),
    st.sampled_from(", \t"),
    st.sampled_from([1, 9, 1000]),
)
def test_both_ways_to_cut_a_text_agree(text, delimiter, block):
    def rows(found):
        codes, table = iter(found.codes), {}
        for line, width in zip(found.lines, found.widths, strict=True):
            row = [found.texts[next(codes)].strip() for _ in range(width)]
            table |= {line: row[: max(j for j, cell in enumerate(row) if cell) + 1]} if any(row) else {}
        return table

    with patch.object(cells, "_BLOCK", block):
        quick = cells._by_numpy(text, delimiter)
    assert rows(quick) == rows(cells._by_csv(text, delimiter)) if quick else '"' in text


def test_names_with_one_hash_stay_apart(load, monkeypatch):
    monkeypatch.setattr(cells, "_ODD", 0)
    assert load("aaaaaaaa1 bbbbbbbb1\naaaaaaaa1 1\n").nodes == ["aaaaaaaa1", "bbbbbbbb1", "1"]
    assert load("aaaaaaaa1 bbbbbbbb1\n").nodes == ["aaaaaaaa1", "bbbbbbbb1"]


NODES = ["Ann", "Bob Ray", "Cy", "Dee"]


@pytest.mark.parametrize(
    "text",
    [
        "Ann,red\nBob Ray,blue\nCy,\n",
        "Ann;red\r\nBob Ray;blue\r\nCy\r\nAnn;red\r\n",
        'Ann red\n"Bob Ray" blue\nCy\n',
        "\ufeffnode\tclass\nAnn\tred\nBob Ray\tblue\nCy\t\n",
        "Node classes, 2024\n\nname,party\nAnn,red\nBob Ray,blue\nCy,\n",
        "class,node\nred,Ann\nblue,Bob Ray\n,Cy\n",
        "Id,Label,modularity_class\n0,Ann,red\n1,Bob Ray,blue\n2,Cy,\n",
        ",0\nAnn,red\nBob Ray,blue\nCy,\n",
        "0,1\nAnn,red\nBob Ray,blue\nCy,\n",
        ",0,1\n0,Ann,red\n1,Bob Ray,blue\n2,Cy,\n",
        '"","x"\n"Ann","red"\n"Bob Ray","blue"\n"Cy",""\n',
        '"student" "house"\n"1" "Ann" "red"\n"2" "Bob Ray" "blue"\n"3" "Cy" ""\n',
        ",age,club\nAnn,30,red\nBob Ray,31,blue\nCy,9,\n",
        ",node,label\n0,Ann,red\n1,Bob Ray,blue\n2,Cy,\n",
    ],
)
def test_labels_read_the_same_however_they_are_saved(save, text):
    assert read_labels(save(text), NODES) == {"Ann": "red", "Bob Ray": "blue", "Cy": None}


@pytest.mark.parametrize("first", ["Zed,red", "Zed,green", "Zed,club", "9,red"])
def test_an_unknown_node_in_the_first_row_is_not_taken_for_a_header(save, first):
    assert len(read_labels(save(f"{first}\nAnn,red\nCy,club\n"), NODES)) == 3


def test_labels_find_the_node_that_prints_like_them(save):
    assert read_labels(save("Knoten,Klasse\n0,a\n1,b\n"), range(3)) == {0: "a", 1: "b"}
    assert read_labels(save("0,1\n1,a\n2,b\n"), range(3)) == {1: "a", 2: "b"}
    assert read_labels(save("0,1\n1,0\n"), range(3)) == {0: "1", 1: "0"}
    assert read_labels(save("x/,a\nZoë,b\n"), ["x/ ", "Zoe\u0308"]) == {"x/ ": "a", "Zoe\u0308": "b"}
    assert read_labels(save("x,a\n"), ["x", "x "]) == {"x": "a"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("class\nred\nblue\n", "no node"),
        ("Ann,red\nAnn,blue\n", "line 1: node 'Ann' has the class 'red' here, and 'blue'"),
        ("Ann,red\n,blue\n", "line 2: it has a class but no node"),
        ("Ann red\nBob Ray blue\n", "line 2: .*double quotes"),
        ("0\n1\n1\n0\n", "line 1: expected a node and its class"),
        ("node,age,town\nAnn,3,x\n", "--label-attr"),
    ],
)
def test_a_doubt_about_labels_names_its_cause(save, text, message):
    with pytest.raises(InputError, match=message):
        read_labels(save(text), NODES)


@pytest.mark.parametrize(
    ("text", "nodes"),
    [("a b\nc d\n", "abcd"), ("a\nb,c\n", "abcde"), ("0,1\n2,3\n4\n", "01234"), ("3 17\n9 12\n", range(20))],
)
def test_small_communities_are_not_taken_for_labels(save, text, nodes):
    with pytest.raises(InputError, match=r"members of a community.*column='2'"):
        read_labels(save(text), nodes)
    assert len(read_labels(save(text), nodes, column="2")) == text.count("\n")


@pytest.mark.parametrize(
    "text", ["0,1\n33,2\n", "5 0\n9 2\n", "10 10\n33 33\n", "1 33\n2 33\n", "# seeds\n1 0\n2 1\n"]
)
def test_classes_may_be_numbered_like_nodes(save, text):
    assert len(read_labels(save(text), range(34))) == 2


def test_a_label_file_gets_no_advice_about_graphs(save):
    with pytest.raises(InputError, match=r"JSON.*here; save a node and its class"):
        read_labels(save('{"Ann": "red"}'), NODES)


def test_a_long_list_keeps_every_name_apart(load, edges):
    pairs = {(f"a{i}", f"person-{i * i % 20011}"): 1 for i in range(40_000)}
    assert edges(load("".join(f"{u},{v}\n" for u, v in pairs))) == pairs
