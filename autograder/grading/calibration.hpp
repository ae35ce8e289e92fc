#pragma once

#include "course/profile.hpp"
#include "grading/check.hpp"

namespace warplab {

/// The course's architecture, or the GPU's own if that is older.
Architecture answers_architecture(Architecture gpu_architecture);

/// A steady timing on this machine's GPU. Throws an Error that says why there is none.
Bandwidth time_answer(const Lesson& lesson, const std::filesystem::path& file,
                      CheckOptions options);

/// Times a lesson's correct answers on this machine's GPU, and with `mistakes` its slow ones and
/// its tuned solution too, whole and without each step. Throws an Error if one of them cannot be
/// timed.
LessonProfile calibrate(const Lesson& lesson, bool mistakes, Architecture gpu_architecture);

/// Puts a GPU's description and some lessons' figures in a profile's file, beside those of others.
void store_calibration(const std::filesystem::path& file, const Machine& gpu,
                       const std::map<std::string, LessonProfile>& lessons);

}  // namespace warplab
