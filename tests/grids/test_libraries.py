"""Grids that others wrote, compared with the data that each page gave to its library."""

import pytest

import browserlab as bl

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]  # The first test installs the libraries.

FIELDS = {title: f".{title.lower()}" for title in ["Order", "Product", "City", "Quantity", "Price"]}


def orders(tab, word=""):
    """The column names, and then the page's orders that hold a word."""
    return tab.eval("word => expected(word)", word)


def named_columns(frame):
    """Without the columns of row numbers and checkboxes that some libraries add."""
    added = [
        name for name in frame if name in ("#", "No.") or name.startswith("column_") or frame[name].dtype == "boolean"
    ]
    frame = frame.drop(columns=added)
    return [list(frame.columns), *frame.astype(object).values.tolist()]


@pytest.mark.parametrize(
    "page",
    [
        "aggrid",
        "aggrid?setup=pinned&wide",
        "aggrid?setup=infinite",
        "tabulator",
        "datatables?setup=scroll",
        "antd?setup=virtual",
        "elementplus?setup=v2",
        "reactdatagrid",
        "reactdatagrid?setup=pinned&wide",
        "revogrid",
        "revogrid?setup=pinned&wide",
        "slickgrid",
        "slickgrid?setup=totals",
        "slickgrid?setup=pinned&wide",
        "tuigrid",
        "tuigrid?setup=pinned&wide",
        "vxetable?setup=virtual",
        "vxetable?setup=pinned&wide",
        "w2ui",
        "w2ui?setup=pinned&wide",
        "vaadin",
        "vaadin?setup=pinned&wide",
        "vaadin?setup=server",
        "naiveui?setup=virtual",
        "naiveui?setup=pinned&wide",
        "quasar?setup=virtual",
        "glide",
        "glide?setup=pinned&wide",
        "reactvirtualized?setup=table",
        "reactvirtualized?setup=multigrid",
        "reactvirtualized?setup=multigrid&wide",
        "reactwindow",
        "fixeddatatable",
        "fixeddatatable?setup=pinned&wide",
        "rsuite",
        "rsuite?setup=pinned&wide",
        "regulartable",
        "regulartable?wide",
        "frappe",
        "frappe?wide",
        "tanstack",
        "blueprint",
        "bootstraptable?setup=virtual",
        "layui?setup=pinned&wide",
    ],
)
def test_a_grid_is_read_whole(grid_page, page):
    tab = grid_page(page)
    assert named_columns(tab.table()) == orders(tab)


@pytest.mark.parametrize(
    "page",
    [
        "tabulator?setup=totals",
        "elementplus?setup=totals",
        "reactdatagrid?setup=totals",
        "revogrid?setup=totals",
        "tuigrid?setup=totals",
        "vxetable?setup=totals",
        "w2ui?setup=totals",
        "fixeddatatable?setup=totals",
        "frappe?setup=totals",
        "bootstraptable?setup=totals",
        "layui?setup=totals",
    ],
)
def test_a_row_of_totals_is_the_footer(grid_page, page):
    tab = grid_page(page)
    frame = tab.table()
    assert named_columns(frame) == orders(tab)
    (footer,) = frame.attrs["footer"]
    assert str(tab.eval("TOTAL")) in "".join(footer).replace(",", "")


@pytest.mark.parametrize("page", ["gridjs?setup=grouped", "reactdatagrid?setup=grouped", "rsuite?setup=grouped"])
def test_a_group_of_columns_is_part_of_their_names(grid_page, page):
    tab = grid_page(page)
    names = ["Order", "Product", "City", "Amounts Quantity", "Amounts Price"]
    assert named_columns(tab.table()) == [names, *orders(tab)[1:]]


@pytest.mark.parametrize(
    ("page", "next_control"),
    [
        ("aggrid?setup=paged", bl.by(name="Next Page")),
        ("tabulator?setup=paged", bl.by(name="Next Page")),
        ("datatables", bl.by(name="Next")),
        ("datatables?setup=server", bl.by(name="Next")),
        ("antd", ".ant-pagination-next"),
        ("antd?setup=fixed&wide", ".ant-pagination-next"),
        ("antd?setup=server", ".ant-pagination-next"),
        ("elementplus?setup=paged", bl.by(name="Go to next page")),
        ("gridjs?setup=paged", bl.by(name="Next")),
        ("gridjs?setup=server", bl.by(name="Next")),
        ("mui?setup=paged", bl.by(name="Go to next page")),
        ("mui?setup=paged&wide", bl.by(name="Go to next page")),
        ("mui?setup=server", bl.by(name="Go to next page")),
        ("slickgrid?setup=paged", ".sgi-chevron-right"),
        ("tuigrid?setup=paged", ".tui-next"),
        ("vxetable?setup=server", ".vxe-pager--next-btn"),
        ("naiveui?setup=paged", ".n-pagination-item--button:last-child"),
        ("quasar?setup=paged", bl.by(name="Next page")),
        ("bootstraptable?setup=paged", bl.by(name="next page")),
        ("layui?setup=paged", ".layui-laypage-next"),
    ],
    ids=str,
)
@pytest.mark.parametrize("is_named", [True, False], ids=["named", "found"])
def test_every_page_of_a_grid_is_read_whole(grid_page, page, next_control, is_named):
    tab = grid_page(page)
    assert named_columns(tab.table(next=next_control if is_named else True, progress=False)) == orders(tab)


@pytest.mark.parametrize(
    ("page", "field", "next_control"),
    [
        ("aggrid?setup=filter", bl.by(label="City Filter Input"), None),
        ("tabulator?setup=filter", bl.by(name="Filter by city"), None),
        ("datatables?setup=server", bl.by(role="searchbox"), bl.by(name="Next")),
        ("gridjs?setup=search", bl.by(role="searchbox"), bl.by(name="Next")),
        ("mui?setup=search", bl.by(role="searchbox"), bl.by(name="Go to next page")),
        ("vaadin?setup=filter", "vaadin-grid-filter input", None),
        ("quasar?setup=search", bl.by(label="Search"), bl.by(name="Next page")),
        ("frappe?setup=filter", '.dt-filter[data-col-index="3"]', None),
        ("bootstraptable?setup=server", bl.by(role="searchbox"), bl.by(name="next page")),
    ],
    ids=str,
)
def test_reading_straight_after_typing_in_a_filter_gives_the_filtered_rows(grid_page, page, field, next_control):
    tab = grid_page(page)
    tab.type(field, "Oslo")
    assert named_columns(tab.table(next=next_control, progress=False)) == orders(tab, "Oslo")


@pytest.mark.parametrize("scroll", [False, True])
@pytest.mark.parametrize(("page", "item"), [("reactwindow", ".line"), ("tanstack?setup=cards", ".card")])
def test_a_virtual_list_is_scraped_whole(grid_page, page, item, scroll):
    tab = grid_page(page)
    assert named_columns(tab.scrape(item, FIELDS, scroll=scroll, progress=False)) == orders(tab)
