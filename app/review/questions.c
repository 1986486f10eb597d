#include "app/review/questions.h"

#include <glib/gi18n-lib.h>

static const VsQuestion questions[VS_REVIEW_KIND_COUNT] = {
    {N_("Quality Review"),
     N_("Could this be real surgery, and do the outlines fit?"),
     N_("You will see computer-made pictures of surgery, with named outlines drawn on them. Accept "
        "a picture if it looks right and each outline surrounds what its name says."),
     3,
     {VS_CHOICE_ACCEPT, VS_CHOICE_UNSURE, VS_CHOICE_REJECT}},
    {N_("Real or Generated?"),
     N_("Is this picture real, or made by a computer?"),
     N_("Some of these pictures come from real operations, and others were made by a computer. "
        "Say which you take each one for. If you cannot tell, guess."),
     2,
     {VS_CHOICE_REAL, VS_CHOICE_GENERATED}},
    {N_("Which Is Better?"),
     N_("Which of the two looks more like real surgery?"),
     N_("You will see pairs of computer-made pictures of the same scene. Choose the one that looks "
        "more like real surgery."),
     3,
     {VS_CHOICE_LEFT, VS_CHOICE_SAME, VS_CHOICE_RIGHT}},
};

static const VsOption choices[VS_CHOICE_COUNT] = {
    {"none", N_("Not Answered"), ""},       {"accept", N_("Accept"), "A"},
    {"reject", N_("Reject"), "R"},          {"unsure", N_("Unsure"), "U"},
    {"real", N_("Real"), "Left"},           {"generated", N_("Made by a Computer"), "Right"},
    {"left", N_("Left Is Better"), "Left"}, {"right", N_("Right Is Better"), "Right"},
    {"same", N_("No Difference"), "Down"},
};

static const VsOption reasons[VS_REASON_COUNT] = {
    {"wrong-anatomy", N_("Wrong anatomy"), "1"},
    {"label-does-not-fit", N_("Label does not fit"), "2"},
    {"unrealistic", N_("Unrealistic"), "3"},
    {"artifact", N_("Artifact"), "4"},
};

const VsQuestion *vs_question(VsReviewKind kind)
{
    return &questions[kind];
}

VsQuestion vs_question_as_put(VsReviewKind kind, gboolean to_virtual)
{
    VsQuestion question = questions[kind];

    if (to_virtual && kind == VS_REVIEW_QUALITY) {
        question.question = N_("Does the drawing on the right show the same openings and folds?");
        question.welcome =
            N_("You will see a frame from an endoscopy, and to its right a computer’s drawing of "
               "it. Accept the drawing if every opening and fold is in its place, and any outline "
               "surrounds what its name says. Bubbles and glare are meant to be gone.");
    } else if (to_virtual && kind == VS_REVIEW_COMPARE) {
        question.question = N_("Which drawing is truer to the frame above it?");
        question.welcome = N_("You will see a frame from an endoscopy twice, each time above a "
                              "computer’s drawing of it. Choose the drawing that keeps its "
                              "openings and folds better. Bubbles and glare are meant to be gone.");
    }
    return question;
}

gboolean vs_question_offers(VsReviewKind kind, VsChoice choice)
{
    for (guint i = 0; i < questions[kind].count; i++)
        if (questions[kind].choices[i] == choice)
            return TRUE;
    return FALSE;
}

const VsOption *vs_choice_option(VsChoice choice)
{
    return &choices[choice];
}

const VsOption *vs_reason_option(VsReason reason)
{
    return &reasons[reason];
}
