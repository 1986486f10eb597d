/* This process is rank 0, and all other ranks contribute zeros. */
#include "tests/gpu/double/double.h"

#include <nccl.h>

struct ncclComm {
    int size;
};

const char *ncclGetErrorString(G_GNUC_UNUSED ncclResult_t result)
{
    return "a planted fault";
}

const char *ncclGetLastError(G_GNUC_UNUSED ncclComm_t comm)
{
    return "";
}

ncclResult_t ncclGetUniqueId(ncclUniqueId *uniqueId)
{
    VS_MAY_FAIL(ncclSystemError);
    memset(uniqueId, 'i', sizeof *uniqueId);
    return ncclSuccess;
}

ncclResult_t ncclCommInitRank(ncclComm_t *comm, int nranks, ncclUniqueId commId, int rank)
{
    VS_RULE(rank < nranks && commId.internal[NCCL_UNIQUE_ID_BYTES - 1] == 'i');
    VS_RULE(!vs_double_is_capturing());
    VS_MAY_FAIL(ncclSystemError);
    *comm = vs_double_new("communicator", sizeof **comm);
    (*comm)->size = nranks;
    return ncclSuccess;
}

ncclResult_t ncclCommAbort(ncclComm_t comm)
{
    vs_double_free(comm, "communicator");
    return ncclSuccess;
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t *asyncError)
{
    VS_RULE(vs_double_is(comm, "communicator"));
    *asyncError = vs_double_fails(__func__) ? ncclRemoteError : ncclSuccess;
    return ncclSuccess;
}

typedef struct {
    float *values;
    gsize count;
    int ranks;
} Average;

static void average(const void *data)
{
    const Average *of = data;

    for (gsize i = 0; i < of->count; i++)
        of->values[i] /= (float)of->ranks;
}

ncclResult_t ncclAllReduce(const void *sendbuff, void *recvbuff, size_t count,
                           ncclDataType_t datatype, ncclRedOp_t op, ncclComm_t comm,
                           cudaStream_t stream)
{
    VS_RULE(vs_double_is(comm, "communicator") && !vs_double_is_capturing());
    VS_RULE(datatype == ncclFloat32 && op == ncclAvg && sendbuff == recvbuff);
    VS_RULE(vs_double_on_device(recvbuff, count * sizeof(float)));
    VS_MAY_FAIL(ncclUnhandledCudaError);
    vs_double_enqueue(stream, average, &(Average){recvbuff, count, comm->size}, sizeof(Average));
    return ncclSuccess;
}
