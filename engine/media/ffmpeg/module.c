#include "engine/media/ffmpeg/parts.h"

SwsContext *vs_scaler_new(void)
{
    SwsContext *scaler = sws_alloc_context();

    if (scaler) {
        scaler->flags = SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
        scaler->threads = 0;
    }
    return scaler;
}

const VsFfmpeg *vs_ffmpeg_start(void)
{
    static const VsFfmpeg calls = {
        .index = vs_ffmpeg_index,
        .open_decoder = vs_decoder_open,
        .decode = vs_decoder_read,
        .close_decoder = vs_decoder_close,
        .open_encoder = vs_encoder_open,
        .encode = vs_encoder_write,
        .finish = vs_encoder_finish,
        .close_encoder = vs_encoder_close,
    };

    av_log_set_level(AV_LOG_QUIET);
    return &calls;
}
