<?xml version="1.0"?>
<opencv_storage>
<image_width>80</image_width>
<image_height>60</image_height>
<camera_matrix type_id="opencv-matrix">
  <rows>3</rows>
  <cols>3</cols>
  <dt>d</dt>
  <data>
    52. 0. 41.299999999999997 0. 49. 28.100000000000001 0. 0. 1.</data></camera_matrix>
<distortion_coefficients type_id="opencv-matrix">
  <rows>1</rows>
  <cols>8</cols>
  <dt>d</dt>
  <data>
    -0.12 0.029999999999999999 0.0040000000000000001
    -0.0030000000000000001 0.002 0.050000000000000003 0.01 0.001</data></distortion_coefficients>
</opencv_storage>
