#include "app/pretrained/pretrained.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static const VsPretrained table[] = {
    {
        .name = "resnet18",
        .purpose = N_("The segmenter’s encoder, and the features of the default method"),
        .license = "Apache-2.0",
        .file = "resnet18.safetensors",
        .repository = "timm/resnet18.a1_in1k",
        .revision = "491b427b45c94c7fb0e78b5474cc919aff584bbf",
        .sha256 = "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
        .size = 46807446,
    },
    {
        .name = "resnet34",
        .purpose = N_("A deeper encoder, as in the paper’s protocol"),
        .license = "Apache-2.0",
        .file = "resnet34.safetensors",
        .repository = "timm/resnet34.a1_in1k",
        .revision = "0e8757122c4c09b15fb9300c0fd09b3fe89e28bf",
        .sha256 = "829a220f9529d2b1ffdc8719d3273463001e0daf411eaf1916865d9db62c0ed2",
        .size = 87278522,
    },
    {
        .name = "resnet50",
        .purpose = N_("The deepest encoder"),
        .license = "Apache-2.0",
        .file = "resnet50.safetensors",
        .repository = "timm/resnet50.a1_in1k",
        .revision = "767268603ca0cb0bfe326fa87277f19c419566ef",
        .sha256 = "773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb",
        .size = 102469840,
    },
    {
        .name = "dinov2-small",
        .purpose = N_("The features that distortion is found by"),
        .license = "Apache-2.0",
        .file = "dinov2-small.safetensors",
        .repository = "facebook/dinov2-small",
        .revision = "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        .sha256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
        .size = 88249960,
    },
    {
        .name = "vgg16",
        .purpose = N_("The features of FeSim, LeSim and +vgg, as in their papers"),
        .license = "BSD-3-Clause",
        .file = "vgg16.safetensors",
        .repository = "timm/vgg16.tv_in1k",
        .revision = "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
        .sha256 = "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8",
        .size = 553432986,
    },
    {
        .name = "vgg19",
        .purpose = N_("The style of pseudo-labels, as in their paper"),
        .license = "BSD-3-Clause",
        .file = "vgg19-dcbb9e9d.pth",
        .url = "https://download.pytorch.org/models/vgg19-dcbb9e9d.pth",
        .sha256 = "dcbb9e9dad569fff7a846263a77324fc34978fea2bfb039c012d710e1776ae44",
        .size = 574673361,
    },
    {
        .name = "fid-inception",
        .purpose = N_("FID and KID"),
        .license = "Apache-2.0",
        .file = "pt_inception-2015-12-05-6726825d.pth",
        .url = "https://github.com/mseitzer/pytorch-fid/releases/download/fid_weights/"
               "pt_inception-2015-12-05-6726825d.pth",
        .sha256 = "6726825d0af5f729cebd5821db510b11b1cfad8faad88a03f1befd49fb9129b2",
        .size = 95628359,
    },
    {0},
};

const VsPretrained *vs_pretrained_list(void)
{
    return table;
}

const VsPretrained *vs_pretrained_find(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (const VsPretrained *weights = table; weights->name; weights++) {
        if (g_str_equal(weights->name, name))
            return weights;
        g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", weights->name);
    }
    vs_fail(error, VS_ERROR_INVALID_SETTING, _("No weights are called “%s”. There are: %s"),
            vs_file_label(name), names->str);
    return NULL;
}
