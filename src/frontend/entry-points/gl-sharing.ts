/** cl_khr_gl_sharing, which no device offers: Node has no OpenGL context to share. */
import { CLError } from '../../common/error';

function unsupported(..._args: unknown[]): never {
  throw new CLError('CL_INVALID_OPERATION', 'sharing with OpenGL is unsupported');
}

export {
  unsupported as createFromGLBuffer,
  unsupported as createFromGLRenderbuffer,
  unsupported as createFromGLTexture,
  unsupported as enqueueAcquireGLObjects,
  unsupported as enqueueReleaseGLObjects,
};
