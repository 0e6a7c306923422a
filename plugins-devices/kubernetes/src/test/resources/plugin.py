"""A device plugin for Kubernetes on Python's gRPC, which shares no code with Java's.

Usage: plugin.py SOCKET_FOLDER RESOURCE CONTROL_FOLDER

CONTROL_FOLDER/devices has a line for each device: its id, its health and its files. CONTROL_FOLDER/mode
says how Allocate names them: specs, cdi, annotation, env, or fail. Each call is noted in CONTROL_FOLDER/calls.
"""
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
from google.protobuf import descriptor_pb2, message_factory

# The fields of each message, numbered from 1. A star marks a repeated one.
MESSAGES = {
    "Empty": "",
    "Options": "pre_start:bool preferred:bool",
    "Register": "version:string endpoint:string resource:string options:Options",
    "Numa": "id:int64",
    "Topology": "nodes:*Numa",
    "Device": "id:string health:string topology:Topology",
    "Devices": "devices:*Device",
    "Ids": "ids:*string",
    "Containers": "containers:*Ids",
    "Preference": "available:*string required:*string size:int32",
    "Preferences": "containers:*Preference",
    "Pair": "key:string value:string",
    "Mount": "container_path:string host_path:string read_only:bool",
    "Spec": "container_path:string host_path:string permissions:string",
    "Cdi": "name:string",
    "Allocation": "envs:*Pair mounts:*Mount devices:*Spec annotations:*Pair cdi_devices:*Cdi",
    "Allocations": "containers:*Allocation",
}


def message_classes():
    file = descriptor_pb2.FileDescriptorProto(name="api.proto", syntax="proto3")
    for name, fields in MESSAGES.items():
        message = file.message_type.add(name=name)
        for number, text in enumerate(fields.split(), 1):
            field_name, kind = text.replace("*", "").split(":")
            field = message.field.add(name=field_name, number=number)
            field.label = field.LABEL_REPEATED if "*" in text else field.LABEL_OPTIONAL
            if kind in MESSAGES:
                field.type, field.type_name = field.TYPE_MESSAGE, "." + kind
            else:
                field.type = getattr(field, "TYPE_" + kind.upper())
    return message_factory.GetMessages([file])


api = message_classes()
folder, resource, control = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])
socket = folder / (resource.replace("/", "-") + ".sock")


def note(*words):
    with open(control / "calls", "a") as calls:
        print(*words, file=calls)


def devices():
    rows = (line.split() for line in (control / "devices").read_text().splitlines())
    return {row[0]: (row[1], row[2:]) for row in rows}


def options(request, context):
    return api["Options"](pre_start=True, preferred=True)


def watch(request, context):
    sent = None
    while context.is_active():
        now = devices()
        if now != sent:
            sent = now
            yield api["Devices"](devices=[
                dict(id=id, health=health, topology=dict(nodes=[dict(id=index % 2)]))
                for index, (id, (health, _)) in enumerate(now.items())])
        time.sleep(0.02)


def prefer(request, context):
    wish = request.containers[0]
    return api["Containers"](containers=[dict(ids=wish.available[::-1][:wish.size])])


def allocate(request, context):
    ids = request.containers[0].ids
    note("Allocate", *ids)
    mode = (control / "mode").read_text()
    if mode == "fail":
        context.abort(grpc.StatusCode.INTERNAL, "the firmware is not loaded")
    answer = api["Allocation"](
        envs=[dict(key="CARDS", value=",".join(ids))],
        mounts=[dict(container_path="/vendor", host_path=str(control), read_only=True)])
    names = [resource + "=" + id for id in ids]
    if mode == "specs":
        for file in (file for id in ids for file in devices()[id][1]):
            answer.devices.add(container_path="/dev/" + os.path.basename(file), host_path=file, permissions="rw")
    elif mode == "cdi":
        answer.cdi_devices.extend(api["Cdi"](name=name) for name in names)
    elif mode == "annotation":
        answer.annotations.add(key="cdi.k8s.io/test", value=",".join(names))
    return api["Allocations"](containers=[answer])


def pre_start(request, context):
    note("PreStartContainer", *request.ids)
    return api["Empty"]()


def handler(function, request, kind=grpc.unary_unary_rpc_method_handler):
    return kind(function, api[request].FromString, lambda response: response.SerializeToString())


def serve():
    """Until its socket is removed, which is how a plugin learns of a new kubelet."""
    server = grpc.server(ThreadPoolExecutor(8), [grpc.method_handlers_generic_handler("v1beta1.DevicePlugin", {
        "GetDevicePluginOptions": handler(options, "Empty"),
        "ListAndWatch": handler(watch, "Empty", grpc.unary_stream_rpc_method_handler),
        "GetPreferredAllocation": handler(prefer, "Preferences"),
        "Allocate": handler(allocate, "Containers"),
        "PreStartContainer": handler(pre_start, "Ids"),
    })])
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    request = api["Register"](version=os.environ.get("API_VERSION", "v1beta1"), endpoint=socket.name, resource=resource)
    kubelet = folder / "kubelet.sock"
    try:
        # Older releases of Go's gRPC send the socket's path as the authority.
        with grpc.insecure_channel(f"unix:{kubelet}", [("grpc.default_authority", str(kubelet))]) as channel:
            channel.unary_unary("/v1beta1.Registration/Register")(request.SerializeToString(), timeout=30)
        while socket.exists():
            time.sleep(0.02)
    except grpc.RpcError as error:
        if error.code() == grpc.StatusCode.INVALID_ARGUMENT:
            sys.exit(error.details())
    finally:
        server.stop(0).wait()


signal.alarm(600)
while True:
    if (folder / "kubelet.sock").exists():
        serve()
    time.sleep(0.02)
