"""Traffic written to JSON and to Excel."""

import datetime as dt
import json
import pickle

import openpyxl


def test_traffic_is_written_to_json_and_excel_and_keeps_its_bytes_and_zone(lab, tab, pad, tmp_path):
    assert json.loads(tab.hid.traffic(clear=True).iloc[:0].to_json(orient="records")) == []
    tab.hid.traffic().to_excel(tmp_path / "empty.xlsx")
    lab.devices.decoder(lambda report: {"raw": [report.data], 7: "=1+1\0"})
    tab.eval("Promise.all([next(d, 'inputreport'), d.sendReport(2, U(0xff, 0, 0xfe))])")
    frame = tab.hid.traffic()
    for each in (frame, frame.query("direction == 'out'"), pickle.loads(pickle.dumps(frame))):
        first = json.loads(each.to_json(orient="records"))[0]
        assert (first["data"], first["fields"]) == ("ff 00 fe", {"raw": ["ff 00 fe"], "7": "=1+1\0"})
        assert dt.datetime.fromisoformat(first["time"]) == frame.time[0]
    assert json.loads(frame.to_json())["report_id"] == {"0": 2, "1": 1}

    frame.assign(device="=cmd()\x07").to_excel(tmp_path / "traffic.xlsx", index=False)
    names, cells, *_ = openpyxl.load_workbook(tmp_path / "traffic.xlsx").active.values
    first = dict(zip(names, cells, strict=True))
    assert (first["data"], first["device"], json.loads(first["fields"])["raw"]) == ("ff 00 fe", "'=cmd()", ["ff 00 fe"])
    assert abs(first["time"].replace(tzinfo=dt.UTC) - frame.time[0]) < dt.timedelta(milliseconds=1)
    frame.set_index("time").to_excel(tmp_path / "by-time.xlsx")
    lab.devices.traffic().to_excel(tmp_path / "all.xlsx")
    assert (frame.data[0], str(frame.time.dt.tz)) == (b"\xff\0\xfe", "UTC")
