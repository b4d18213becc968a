// A cube on every marker. After `npm run build`, serve the repository's root and open this folder.
import { Lens, modelViewMatrix, projectionMatrix } from "shaderlens";
import * as THREE from "three";

/** The side of the printed black square, in metres. */
const SIZE = 0.05;

const video = document.createElement("video");
const renderer = new THREE.WebGLRenderer({ alpha: true, antialias: true });
document.body.append(video, renderer.domElement);

const camera = new THREE.Camera();
const geometry = new THREE.BoxGeometry(SIZE, SIZE, SIZE).translate(0, 0, SIZE / 2);
const material = new THREE.MeshNormalMaterial();
const scene = new THREE.Scene();

const lens = await Lens.create({ markers: { size: SIZE } });
lens.addEventListener("frame", ({ detail: result }) => {
  scene.clear();
  for (const { pose } of result.markers) {
    if (!pose) continue;
    const cube = new THREE.Mesh(geometry, material);
    cube.applyMatrix4(new THREE.Matrix4().fromArray(modelViewMatrix(pose)));
    scene.add(cube);
  }
  camera.projectionMatrix.fromArray(projectionMatrix(result));
  renderer.setSize(result.width, result.height, false);
  renderer.render(scene, camera);
});
await lens.start(video);
