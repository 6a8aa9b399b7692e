"""usage: datasets.py write FOLDER | read FILE...

`write` makes files with other programs' writers, and prints what each should read as. Every sample is
x + 7 y + 31 c + 53 z + 101 t, modulo 251. `read` prints what other programs' readers make of files.
"""
import gzip
import json
import os
import re
import sys
from pathlib import Path

import nibabel
import numpy as np
import pydicom
import tifffile
import zarr
from pydicom.dataset import Dataset, FileMetaDataset

WEIGHTS = {"x": 1, "y": 7, "c": 31, "s": 31, "z": 53, "t": 101}
SIZES = {"x": 37, "y": 23, "c": 2, "s": 3, "z": 5, "t": 3}
cases = []


def ramp(axes, dtype="u2", **sizes):
    grid = np.indices([{**SIZES, **sizes}[axis] for axis in axes])
    return (sum(WEIGHTS[axis] * index for axis, index in zip(axes, grid)) % 251).astype(dtype)


def case(name, stored, options=None, sizes=None, levels=(), notes=(), **shape):
    size = lambda axis: {**SIZES, **(sizes or {})}[axis] if axis in stored else 1
    if "c" in stored:
        shape.setdefault("stains", [f"channel {i}" for i in range(size("c"))])
    extents = {"width": size("x"), "height": size("y"), "channels": size("c") * size("s")}
    extents |= {key: size(axis) for key, axis in (("depth", "z"), ("times", "t")) if axis in stored}
    cases.append({"name": name, "options": options or {}, "levels": levels, "notes": notes, "shape": {"type": "u16", **extents, **shape}})
    return name


def microns(**z):
    return {"x": 0.25, "y": 0.5, **z, "unit": "µm"}


def tiffs():
    grey, write = {"photometric": "minisblack"}, tifffile.imwrite
    imagej = lambda **more: {"imagej": True, "resolution": (4, 2), "metadata": {"unit": "um", **more}}
    write(case("imagej.tif", "tzcyx", spacing=microns(z=3), interval=0.5, stains=["DAPI", "β"]), ramp("tzcyx"), byteorder=">",
          **imagej(axes="TZCYX", spacing=3, finterval=0.5, Labels=["DAPI", "β"] * 15))
    write(case("one-directory.tif", "zcyx", spacing=microns()), ramp("zcyx"), truncate=True, **imagej(axes="ZCYX"))
    write(case("imagej-rgb.tif", "tyxs", type="u8", spacing=microns()), ramp("tyxs", "u1"), **imagej(axes="TYXS"))
    write(case("misnamed.tif", "tyx", {"axes": "tyx"}, spacing=microns()), ramp("tyx"), **imagej(axes="ZYX"))
    write(case("plain.tif", "zyx", notes=["axes-assumed"]), ramp("zyx"), metadata=None, rowsperstrip=4, compression="zlib", predictor=True)
    write(case("named.tif", "tyxs", {"axes": "tyx"}), ramp("tyxs"), metadata=None, photometric="rgb")
    write(case("shaped.tif", "cztyx", type="f32"), ramp("cztyx", "f4"), tile=(16, 16), metadata={"axes": "CZTYX"}, bigtiff=True, **grey)
    write(case("unnamed.tif", "tcyx", {"axes": "tcyx"}), ramp("tcyx"), **grey)
    write(case("extra.tif", "yxc"), ramp("yxc"), planarconfig="contig", extrasamples=["unspecified"], **grey)
    write(case("alpha.tif", "yxs", sizes={"s": 2}), ramp("yxs", s=2), planarconfig="contig", extrasamples=["unassalpha"], **grey)
    write(case("planar.tif", "cyx"), ramp("cyx"), planarconfig="separate", tile=(16, 32), compression="zlib", **grey)
    write(case("taken-for-rgb.tif", "zyx", {"axes": "zyx"}, {"z": 3}), ramp("zyx", z=3), photometric="rgb", planarconfig="separate")
    write(case("wide.tif", "yx", sizes={"x": 5000}), ramp("yx", x=5000), byteorder=">", rowsperstrip=5)
    for orientation, stored in (3, ramp("yx")[::-1, ::-1]), (6, np.rot90(ramp("yx"))), (8, np.rot90(ramp("yx"), -1)):
        write(case(f"turned-{orientation}.tif", "yx"), stored, tile=(16, 16), extratags=[(274, "H", 1, orientation)])

    with tifffile.TiffWriter("series.ome.tif") as file:
        file.write(ramp("yxs", "u1"), photometric="rgb", metadata={"PhysicalSizeX": 2, "PhysicalSizeY": 2})
        file.write(ramp("ctzyx"), subifds=1, tile=(16, 16), **grey, metadata={
            "axes": "CTZYX", "PhysicalSizeX": 0.25, "PhysicalSizeY": 500, "PhysicalSizeYUnit": "nm", "PhysicalSizeZ": 3,
            "TimeIncrement": 20, "TimeIncrementUnit": "ms", "Channel": {"Name": ["DAPI", "β"]}})
        file.write(ramp("ctzyx", x=19, y=12), subfiletype=1, **grey)
    case("series.ome.tif", "yxs", type="u8", spacing={"x": 2, "y": 2, "unit": "µm"})
    case("series.ome.tif", "ctzyx", {"series": 1}, levels=[[19, 12]], spacing=microns(z=3), interval=0.02, stains=["DAPI", "β"])

    planes = "".join(f'<TiffData FirstC="{c}" PlaneCount="5"><UUID FileName="part-{c}.ome.tif">urn:{c}</UUID></TiffData>' for c in (0, 1))
    for c in 0, 1:
        pixels = f'<Pixels DimensionOrder="XYZCT" Type="uint16" SizeX="37" SizeY="23" SizeZ="5" SizeC="2" SizeT="1">{planes}</Pixels>'
        write(case(f"part-{c}.ome.tif", "czyx"), ramp("czyx")[c], metadata=None, ome=False, description=f'<OME UUID="urn:{c}"><Image>{pixels}</Image></OME>')

    with tifffile.TiffWriter(case("slide.svs", "yxs", sizes={"x": 128, "y": 64}, levels=[[32, 16], [8, 4]], spacing={"x": 0.5, "y": 0.5, "unit": "µm"})) as file:
        for x, y, tile, kind in (128, 64, 16, 0), (64, 32, 0, 0), (32, 16, 16, 0), (8, 4, 16, 0), (20, 20, 0, 1):
            file.write(ramp("yxs", x=x, y=y), tile=(tile, tile) if tile else None, subfiletype=kind, photometric="rgb", metadata=None, description="Aperio|MPP = 0.5")
    with tifffile.TiffWriter(case("thumbnails.tif", "zyx", notes=["axes-assumed"])) as file:
        for plane in ramp("zyx"):
            file.write(plane, metadata=None)
            file.write(plane[::8, ::8], subfiletype=1, metadata=None)


def arrays():
    np.save(case("volume.npy", "zyx", notes=["axes-assumed"]), ramp("zyx"))
    np.save(case("colour.npy", "yxs"), ramp("yxs"))
    np.save(case("fortran.npy", "tcyx", {"axes": "tcyx"}, type="f64"), np.asfortranarray(ramp("tcyx", ">i8")))
    np.save(case("any-order.npy", "xczy", {"axes": "xczy"}), ramp("xczy"))
    np.save(case("wide.npy", "zyx", {"axes": "zyx"}, {"x": 5000}), ramp("zyx", x=5000))
    raw = {"width": 37, "height": 23, "channels": 1, "type": "u16", "pitch": 75}
    Path(case("frames.raw", "tyx", {"raw": raw, "axes": "tyx"})).write_bytes(b"\0".join(row.tobytes() for row in ramp("tyx").reshape(-1, 37)))

    for name, kind, order in ("a.nii", nibabel.Nifti1Image, ">"), ("b.nii.gz", nibabel.Nifti2Image, "<"):
        image = kind(ramp("xyzt", "i2"), np.diag([0.1, 0.5, 3, 1]), kind.header_class(endianness=order), dtype="i2")
        image.header.set_xyzt_units("mm", "msec")
        image.header["pixdim"][4] = 250
        image.to_filename(case(name, "xyzt", type="i16", spacing={"x": 0.1, "y": 0.5, "z": 3, "unit": "mm"}, interval=0.25,
                               affine=[0.1, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 3, 0]))


def multiscales(axes, paths):
    kinds = {"t": {"type": "time", "unit": "minute"}, "c": {"type": "channel"}}
    scale = [{"t": 2, "z": 3, "y": 0.5, "x": 0.25}.get(axis, 1) for axis in axes]
    return [{"axes": [{"name": axis, **kinds.get(axis, {"type": "space", "unit": "micrometer"})} for axis in axes],
             "datasets": [{"path": path, "coordinateTransformations": [{"type": "scale", "scale": scale}]} for path in paths]}]


def zarrs():
    group = zarr.open_group(case("a.ome.zarr", "tczyx", levels=[[19, 12]], spacing=microns(z=3), interval=120, stains=["DAPI", "β"]))
    group.array("0", ramp("tczyx"), chunks=(1, 2, 2, 16, 16), dimension_separator="/")
    group.array("1", ramp("tczyx", ">u2", x=19, y=12), chunks=(2, 1, 3, 8, 8), order="F", compressor=zarr.Zlib())
    group.attrs.update(multiscales=multiscales("tczyx", "01"), omero={"channels": [{"label": "DAPI"}, {"label": "β"}]})

    root = zarr.open_group(case("converted.zarr", "zyx", {"series": 1}, spacing=microns(z=3)))
    root.attrs["bioformats2raw.layout"] = 3
    for name, data in ("0", ramp("tczyx")), ("1", ramp("tczyx", t=1, c=1)):
        root.create_group(name).attrs["multiscales"] = multiscales("tczyx", "0")
        root[name].array("0", data)
    zarr.save_array(case("bare.zarr", "tyx", {"axes": "tyx"}), ramp("tyx"), chunks=(2, 9, 9))

    # Debian's zarr writes only version 2, so this one shard of version 3 follows the specification.
    folder = Path(case("sharded.ome.zarr", "zyx", spacing=microns(z=3)))
    (folder / "0/c/0/0").mkdir(parents=True)
    little = {"name": "bytes", "configuration": {"endian": "little"}}
    sharding = {"chunk_shape": [1, 23, 37], "codecs": [little, {"name": "gzip", "configuration": {"level": 1}}], "index_codecs": [little]}
    (folder / "zarr.json").write_text(json.dumps({"zarr_format": 3, "node_type": "group", "attributes": {"ome": {"version": "0.5", "multiscales": multiscales("zyx", "0")}}}))
    (folder / "0/zarr.json").write_text(json.dumps({
        "zarr_format": 3, "node_type": "array", "shape": [5, 23, 37], "data_type": "uint16", "fill_value": 0,
        "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [5, 23, 37]}}, "chunk_key_encoding": {"name": "default"},
        "codecs": [{"name": "sharding_indexed", "configuration": sharding}]}))
    chunks = [gzip.compress(plane.tobytes()) for plane in ramp("zyx")]
    lengths = np.array([len(chunk) for chunk in chunks], "<u8")
    (folder / "0/c/0/0/0").write_bytes(b"".join(chunks) + np.stack([np.cumsum(lengths) - lengths, lengths], 1).tobytes())


def dataset(**elements):
    made = Dataset()
    made.update(elements)
    return made


def dicom(path, data, **elements):
    file = dataset(SOPClassUID=pydicom.uid.MRImageStorage, SOPInstanceUID=pydicom.uid.generate_uid(), SeriesInstanceUID="1.2.3", Rows=23, Columns=37,
                   SamplesPerPixel=1, PhotometricInterpretation="MONOCHROME2", BitsAllocated=16, PixelRepresentation=0, PixelSpacing=[0.5, 0.25])
    file.update(elements)
    file.add_new("PixelData", "OW", data.astype("<u2").tobytes())
    file.file_meta = FileMetaDataset()
    file.is_little_endian = file.is_implicit_VR = True
    Path(path).parent.mkdir(exist_ok=True)
    file.save_as(path, write_like_original=False)


def dicoms():
    # The planes are sagittal, so their normal points along -x.
    sagittal = [0, 1, 0, 0, 0, -1]
    at = lambda z: {"ImageOrientationPatient": sagittal, "ImagePositionPatient": [4 - 1.5 * z, 9, 9]}
    placed = {"affine": [0, 0, 1.5, -4, -0.25, 0, 0, -9, 0, -0.5, 0, 9]}
    mm = lambda **z: {"x": 0.25, "y": 0.5, **z, "unit": "mm"}
    for z, plane in enumerate(ramp("zyx")):
        dicom(f"study/IM{z * 2 % 5}", plane, InstanceNumber=9 - z, SeriesNumber=1, **at(z))
        for t in range(3):
            dicom(f"study/{2 - t}-{z}.dcm", ramp("tzyx")[t, z], SeriesInstanceUID="1.2.4", SeriesNumber=2, InstanceNumber=5 * t + z, **at(z))
        dicom(f"uneven/{z}.dcm", plane, **at(z * z))
        dicom(f"pet/{z}.dcm", plane * 2**z, RescaleSlope=2.0**-z, RescaleIntercept=0, **at(z))
    Path("study/notes.txt").write_text("No picture")
    case("study", "zyx", spacing=mm(z=1.5), **placed)
    case("study/IM3", "zyx", spacing=mm(z=1.5), **placed)
    case("study", "tzyx", {"series": 1}, spacing=mm(z=1.5), **placed)
    case("uneven", "zyx", spacing=mm(), notes=["series-irregular"])
    case("pet/2.dcm", "zyx", type="f32", spacing=mm(z=1.5), **placed)
    dicom(case("cine.dcm", "tyx", spacing=mm(), interval=0.04), ramp("tyx"), NumberOfFrames=3, FrameTime=40)
    order = [3, 0, 4, 1, 2]
    groups = [dataset(PlanePositionSequence=[dataset(ImagePositionPatient=at(z)["ImagePositionPatient"])]) for z in order]
    dicom(case("enhanced.dcm", "zyx", spacing=mm(z=1.5), **placed), ramp("zyx")[order], NumberOfFrames=5, PerFrameFunctionalGroupsSequence=groups,
          SharedFunctionalGroupsSequence=[dataset(PlaneOrientationSequence=[dataset(ImageOrientationPatient=sagittal)])])


def read_tiff(path):
    with tifffile.TiffFile(path) as file:
        page, series, imagej = file.pages[0], file.series[0], file.imagej_metadata
        found = {"kind": series.kind, "tiled": page.is_tiled, "big": file.is_bigtiff}
        if imagej:
            pixel = [page.tags[f"{axis}Resolution"].value for axis in "XY"]
            found |= {"spacing": [below / above for above, below in pixel] + [imagej["spacing"]], "names": imagej.get("Labels", [])[:2]}
        else:
            text = tifffile.xml2dict(file.ome_metadata)["OME"]["Image"]["Pixels"]
            found |= {"spacing": [text[f"PhysicalSize{axis}"] for axis in "XYZ"], "names": [each["Name"] for each in text["Channel"] if "Name" in each]
                      if isinstance(text["Channel"], list) else []}
        return series.asarray(), series.axes.lower(), found


def read(path):
    if re.search(r"\.(tif|btf)$", path):
        data, axes, found = read_tiff(path)
    elif path.endswith(".zarr"):
        group = zarr.open_group(path, "r")
        (scales,) = group.attrs["multiscales"]
        data, axes = group["0"][:], "".join(axis["name"] for axis in scales["axes"])
        found = {"spacing": scales["datasets"][0]["coordinateTransformations"][0]["scale"][:-4:-1], "names": [each["label"] for each in group.attrs["omero"]["channels"]]}
    elif path.endswith(".npy"):
        data, axes, found = np.load(path), Path(path).stem, {}
    else:
        image = nibabel.load(path)
        data, axes, found = np.asanyarray(image.dataobj), "xyztc"[:image.ndim], {"spacing": [round(float(size), 6) for size in image.header.get_zooms()[:3]]}
    return {"axes": axes, "sizes": data.shape, "isRamp": np.array_equal(data, ramp(axes, **dict(zip(axes, data.shape)))), **found}


if sys.argv[1] == "write":
    os.chdir(sys.argv[2])
    for make in tiffs, arrays, zarrs, dicoms:
        make()
    print(json.dumps(cases))
else:
    print(json.dumps([read(path) for path in sys.argv[2:]]))
