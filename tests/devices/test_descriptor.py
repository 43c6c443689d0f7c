import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import browserlab as bl
from browserlab import demo
from tests.devices.samples import GAMEPAD, KEYBOARD, NATIVE, NUMBERED, TABLET

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
reports = st.lists(
    st.tuples(
        st.sampled_from(["input", "output", "feature"]),
        st.integers(1, 3),
        st.integers(1, 32),
        st.integers(1, 6),
        st.booleans(),
        st.sampled_from([1, 9, 0xFF00]),
    ),
    min_size=1,
    max_size=8,
)


def built(items):
    data = bytes([0x05, 1, 0x09, 5, 0xA1, 1])
    for kind, report_id, size, count, signed, page in items:
        data += bytes([0x85, report_id, 0x06, *page.to_bytes(2, "little"), 0x19, 0x30, 0x29, 0x32, 0x15, 255 * signed])
        data += bytes([0x75, size, 0x95, count, {"input": 0x81, "output": 0x91, "feature": 0xB1}[kind], 2])
    return bl.ReportDescriptor(data + b"\xc0")


@pytest.mark.parametrize("name", ["vendor_numbered", "vendor_unnumbered", "pad_push"])
def test_collections_are_those_that_chromium_shows(name):
    assert bl.ReportDescriptor(NATIVE[name]["descriptor"]).collections() == NATIVE[name]["collections"]


def test_reports_are_decoded_to_and_encoded_from_named_fields():
    mouse, keyboard = bl.ReportDescriptor(TABLET), bl.ReportDescriptor(KEYBOARD)
    moved = {"button_1": 1, "button_2": 0, "button_3": 1, "x": 0x1234, "y": 2, "wheel": -1}
    assert mouse.decode("input", 0, "05 34 12 02 00 ff") == moved
    assert mouse.encode("input", 0, moved) == bytes.fromhex("0534120200ff")
    assert mouse.decode("input", 0, "01 34") == {"button_1": 1, "button_2": 0, "button_3": 0}
    typed = keyboard.encode("input", 0, {"left_shift": 1, "keys": ["key_a", "key_enter"]})
    assert typed == bytes.fromhex("0200042800000000")
    assert keyboard.decode("input", 0, typed)["keys"] == ["key_a", "key_enter"]
    assert bl.ReportDescriptor(NUMBERED).decode("feature", 3, [1, 2, 3, 4]) == {"usage_ff00_0004": b"\1\2\3\4"}
    assert bl.ReportDescriptor(GAMEPAD).to_frame()["field"].tolist()[-3:] == ["x", "y", "hat_switch"]
    assert demo.pad().descriptor.report_bits("input") == {1: 64, 4: 16}


@pytest.mark.parametrize(
    ("values", "words"),
    [({"z": 1}, "no field 'z'"), ({"wheel": 128}, "-128 to 127"), ({"x": 1.5}, "whole"), ({"x": [1, 2]}, "at most 1")],
)
def test_a_value_that_does_not_fit_is_refused(values, words):
    with pytest.raises(bl.InvalidArgumentError, match=words):
        bl.ReportDescriptor(TABLET).encode("input", 0, values)


@pytest.mark.parametrize(
    ("data", "offset", "words"),
    [
        ("", 0, "empty"),
        ("0501 0902 a101 26ff", 6, "needs 2 bytes"),
        ("0501 a101 a100 c0", 2, "no End Collection"),
        ("a101 c0 c0", 3, "no Collection"),
        ("a101 b4 c0", 2, "no Push"),
        ("a101 8500 c0", 2, "1 to 255"),
        ("a101 7520 97ffffffff 8102 c0", 9, "16,384 bytes"),
        ("a100" * 51, 100, "50 levels"),
        ("00" * 70_000, 65_535, "65,535 bytes"),
    ],
    ids=range(9),
)
def test_a_malformed_descriptor_is_an_error_with_its_offset(data, offset, words):
    with pytest.raises(bl.DescriptorError, match=f"offset {offset}: .*{words}") as raised:
        bl.ReportDescriptor(data)
    assert raised.value.offset == offset


def test_a_c_array_is_taken_from_firmware_with_its_comments():
    source = """static const uint8_t descriptor[] = {
        0x05, 0x01,  // Usage Page (Generic Desktop), 0x99 {
        0xA1, 1,     /* Collection
                        (Application) */
        0xC0,
    };"""
    assert bl.ReportDescriptor(source).data == bytes.fromhex("0501a101c0")


@pytest.mark.parametrize("text", ["0x95, 64", "{95, 64}"])
def test_a_number_that_may_be_decimal_is_not_read_as_hex(text):
    with pytest.raises(bl.InvalidArgumentError, match="may be decimal or hex"):
        bl.ReportDescriptor(text)


def test_hex_is_taken_as_people_paste_it():
    for pasted in ("0x5, 0x01,\n0xA1, 0x1, 0xc0,", "05:01:a1:01:c0", "0501A101C0", [5, 1, 0xA1, 1, 0xC0]):
        assert bl.ReportDescriptor(pasted).data == bytes.fromhex("0501a101c0")
    for wrong in ("05 1", "05 01 /* a1", "descriptor.bin", 5, [256]):
        with pytest.raises(bl.InvalidArgumentError, match="is not bytes"):
            bl.ReportDescriptor(wrong)


@quick
@given(reports, st.randoms())
def test_sizes_add_up_and_any_report_survives_decoding(items, chance):
    descriptor = built(items)
    assert bl.ReportDescriptor.from_collections(descriptor.collections()).collections() == descriptor.collections()
    for kind, report_id, *_ in items:
        bits = sum(size * count for *own, size, count, _, _ in items if own == [kind, report_id])
        assert descriptor.report_bits(kind)[report_id] == bits
        data = chance.getrandbits(bits).to_bytes((bits + 7) // 8, "little")
        assert descriptor.encode(kind, report_id, descriptor.decode(kind, report_id, data)) == data


@quick
@given(st.sampled_from([KEYBOARD, GAMEPAD, TABLET]), st.integers(0, 70), st.integers(0, 4), st.binary(max_size=4))
def test_a_damaged_descriptor_is_read_whole_or_refused(whole, at, cut, noise):
    data = whole[:at] + noise + whole[at + cut :]
    try:
        descriptor = bl.ReportDescriptor(data)
    except bl.DescriptorError as error:
        assert 0 <= error.offset <= len(data)
        return
    assert descriptor.collections()
    for report_id, bits in descriptor.report_bits("input").items():
        assert isinstance(descriptor.decode("input", report_id, b"\xff" * (bits // 8 + 1)), dict)
